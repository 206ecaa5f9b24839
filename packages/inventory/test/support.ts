import { readFileSync } from "node:fs";
import { inventoryJsonLines, parseInventory } from "../src/index";

export const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));

export const pathsOf = ({ hosts }) => hosts.map(({ name, location }) => `${location}/${name}`);

/** Findings as `code:line`. */
export const marksOf = (findings) =>
  findings.map(({ code, line }) => (line ? `${code}:${line}` : code));

export const faultsIn = async (text, options) =>
  marksOf((await parseInventory(text, options)).findings);

export const jsonOf = (inventory) => JSON.parse([...inventoryJsonLines(inventory)].join("\n"));
