import { usageError } from "./arguments";

export const DATA_CENTRE = /^(dc|data-?cent(re|er))s?$/i;

/** The depth that `--spread` names; undefined stands for racks, at whatever depth they are. */
export function spreadOption(text: string | undefined): number | undefined {
  if (text === undefined || /^racks?$/i.test(text)) return undefined;
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  if (DATA_CENTRE.test(text)) return 1;
  throw usageError(`--spread takes rack, data-centre or a depth such as 2, not "${text}".`);
}
