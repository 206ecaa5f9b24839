// A report is also a table of hosts, so its parser is the inventory's.
export { readDataNodes as readHostStatus } from "@topo/inventory";
