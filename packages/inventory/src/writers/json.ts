import { inventoryJsonLines } from "../json";
import type { Writer } from "./target";

export const writer: Writer = { holds: "everything", write: inventoryJsonLines };
