import { inventoryJsonLines } from "../json-lines";
import type { Writer } from "../target";

export const writer: Writer = { holds: "everything", write: inventoryJsonLines };
