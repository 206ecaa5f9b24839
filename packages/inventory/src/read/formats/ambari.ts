// Ambari's topology_mappings.data: an INI file with `host=/rack` under `[network_topology]`.

import { eachLine, excerpt, unquoted } from "../../syntax/text";
import type { Reader } from "../rows";
import { joinGeneratedRows } from "../same-host";

export const read: Reader = (text, rows) => {
  let isInSection = true;
  eachLine(text, (whole, line) => {
    const content = whole.split(/(?:^|\s)[#;]/, 1)[0]!.trim();
    const section = /^\[(\w[\w .-]*)\]$/.exec(content)?.[1];
    if (section !== undefined) {
      isInSection = section.toLowerCase() === "network_topology";
      if (isInSection) return;
      const message = `Ambari reads nothing under ${excerpt(content)}.`;
      rows.findings.add("skipped-row", line, message, "Put hosts under [network_topology].");
    }
    if (content === "" || !isInSection) return;
    const at = content.includes("=") ? content.indexOf("=") : content.search(/:\s?\//);
    if (at < 0) {
      rows.findings.malformed(line, `${excerpt(content)} has no "=".`, 'Write "host=/location".');
    } else rows.entry(content.slice(0, at).trim(), unquoted(content.slice(at + 1).trim()), line);
  });
  joinGeneratedRows(rows.roster);
};
