// A leading quote tells a spreadsheet, and the reader, that a cell is the very text after it.

/** What people and exports put in a cell that has no value. Taken as a rack, it would pass for one. */
const PLACEHOLDER = /^(?:-+|[–—?]|n\/a|\\n|null|none|tbd|unnamed device)$/i;
const FORMULA = /^(?:['=+@-]|\s+[=+@-])/;

/** What a formula that failed leaves, alone or as a level of a path: `#N/A`, `#NAME?`, `#WERT!`. */
export const ERROR_VALUE = /(?:^|\/)(#(?:n[/-]?[adv]|[^\s#!?]{3,16}[!?]|#{2,})|Err:5\d\d)(?:\/|$)/i;

const needsQuote = (text: string) => FORMULA.test(text) || PLACEHOLDER.test(text);

/** The value of a cell as it was read. */
export function cellValue(cell: string): string {
  const text = cell.trim();
  if (text[0] === "'" && needsQuote(text.slice(1))) return text.slice(1);
  return PLACEHOLDER.test(text) ? "" : text;
}

/** The cell for a value, which no spreadsheet runs as a formula. */
export function cellFor(value: string): string {
  return needsQuote(value) ? `'${value}` : value;
}
