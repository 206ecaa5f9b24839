/** A Hadoop configuration file, one property a line from line 2. */
export function siteXml(settings) {
  const properties = Object.entries(settings).map(
    ([name, value]) => `<property name="${name}" value="${value}"/>\n`,
  );
  return `<configuration>\n${properties.join("")}</configuration>\n`;
}

export const tableSite = siteXml({
  "net.topology.node.switch.mapping.impl": "org.apache.hadoop.net.TableMapping",
  "net.topology.table.file.name": "racks",
});

export const scriptSite = siteXml({ "net.topology.script.file.name": "./racks.sh" });
