import { keyedRows } from "../keyed-rows";
import type { Writer } from "../target";

const attribute = (text: string) => text.replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`);

export const writer: Writer = {
  holds: ["locations", "addresses", "aliases"],
  *write(inventory, target) {
    yield '<?xml version="1.0" encoding="UTF-8"?>';
    yield "<topology>";
    for (const [key, host] of keyedRows(inventory)) {
      yield `  <node name="${attribute(target.name(key, /./, host))}" rack="${attribute(host.location)}"/>`;
    }
    yield "</topology>";
  },
};
