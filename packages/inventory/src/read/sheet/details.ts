// The optional cells of a row: a host's weight, storage types, state and upgrade domain.
import { STORAGE_TYPES, type StorageType } from "@topo/core";
import type { RowDetails } from "../../hosts/record";
import { excerpt } from "../../syntax/text";
import { type Fault, textFault } from "../row-text";

const YES = /^(?:true|yes|y|1)$/i;
const NO = /^(?:false|no|n|0)$/i;

// A state is compared in lower case, with a space for each `_`, `.` and `-`.
const IN_SERVICE =
  /^(?:active|alive|up|on|on ?line|live|ok|healthy|normal|ready|running|enabled|operational|deployed|commissioned|prod|(?:in )?production|in ?service|in use|true|yes|y)$/;
const OUT_OF_SERVICE =
  /^(?:(?:in|under|entering) )?(?:off|down|dead|fail|faulty|broken|inactive|disabled|stopped|powered off|unreachable|retired|planned|staged|spare|inventory|decom|drain|maint|repair|rma|out of|not|no$|n$|false$)/;

export interface DetailCells {
  readonly weight: string;
  readonly storageTypes: readonly string[];
  readonly inService: string;
  /** The filled cells of all status columns. */
  readonly states: readonly string[];
  readonly upgradeDomain: string;
}

export interface Details {
  readonly fields?: RowDetails;
  readonly fault?: Fault;
  /** A state that topo does not know, and for which the host counts as out of service. */
  readonly unknownState?: string;
}

const refusal = (cell: string, field: string, expected: string): Details => ({
  fault: [`${excerpt(cell)} is not a valid ${field}.`, `Write ${expected}.`],
});

export function detailsOf(cells: DetailCells): Details {
  const { inService, upgradeDomain } = cells;
  // `1,5` can only be a decimal comma; `1,500` may be either kind.
  const weight = Number(cells.weight.replace(/^(\d+),(\d{1,2}|\d{4,})$/, "$1.$2"));
  if (!(Number.isFinite(weight) && weight >= 0)) {
    return refusal(cells.weight, "weight", "a number like 1 or 2.5");
  }
  if (inService && !YES.test(inService) && !NO.test(inService)) {
    return refusal(inService, 'value for "in service"', "true or false");
  }
  const storageTypes = cells.storageTypes.map((type) => type.toUpperCase() as StorageType);
  const stray = storageTypes.find((type) => !STORAGE_TYPES.includes(type));
  if (stray) return refusal(stray, "storage type", `some of ${STORAGE_TYPES.join(", ")}`);
  const fault = textFault(upgradeDomain);
  if (fault) return { fault };

  const states = cells.states.map((state) =>
    state
      .toLowerCase()
      .replace(/[\s_.-]+/g, " ")
      .trim(),
  );
  const isOut = NO.test(inService) || states.some((state) => OUT_OF_SERVICE.test(state));
  const isSettled = isOut || inService !== "" || states.some((state) => IN_SERVICE.test(state));
  const unknownState = isSettled ? undefined : cells.states[0];
  const fields = {
    ...(cells.weight && { weight }),
    ...(storageTypes.length > 0 && { storageTypes }),
    ...((isOut || unknownState) && { inService: false }),
    ...(upgradeDomain && { upgradeDomain }),
  };
  return { fields, unknownState };
}
