import { respellOptions } from "topo-internal";

export const percent = (share: number): string =>
  share > 0 && share < 0.001
    ? "<0.1%"
    : share.toLocaleString("en-US", { style: "percent", maximumFractionDigits: 1 });

/** The control that sets each option of the libraries, or the file that supplies it. */
const CONTROLS = {
  brokers: "the broker list (“Open a file”)",
  columns: "“Columns” in Table settings",
  default: "“Default location” in Table settings",
  from: "the Format menu above the table",
  inventory: "a rack table (“Open a file”)",
  levels: "“Levels” in Table settings",
  nodeGroups: "“Node groups”",
  prefix: "“Prefix” in Table settings",
  status: "a dfsadmin report (“Open a file”)",
  where: "“Filter” in Table settings",
};

/** A library's message, with its options named as the page's controls. */
export const withControls = (message: string): string => respellOptions(message, CONTROLS);
