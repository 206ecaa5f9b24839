// The words of a status column. They are compared in lower case, with a space for `_` and `-`.

const IN_SERVICE =
  /^(?:active|alive|up|on|on ?line|live|ok|healthy|normal|ready|running|enabled|operational|deployed|commissioned|prod|(?:in )?production|in ?service|in use|true|yes|y)$/;
const OUT_OF_SERVICE =
  /^(?:(?:in|under|entering) )?(?:off|down|dead|fail|faulty|broken|inactive|disabled|stopped|powered off|unreachable|retired|planned|staged|spare|inventory|decom|drain|maint|repair|rma|out of|not|no$|n$|false$)/;

/** Whether a state means "in service"; undefined for a word that topo does not know. */
export function meansInService(state: string): boolean | undefined {
  const words = state.toLowerCase().replace(/[\s_-]+/g, " ");
  if (IN_SERVICE.test(words)) return true;
  return OUT_OF_SERVICE.test(words) ? false : undefined;
}
