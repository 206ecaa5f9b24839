/** These read as tables too, but beside a listing they are its report on the DataNodes. */
export const isStatusFormat = (format: string | undefined): boolean =>
  format === "dfsadmin-report" || format === "jmx";
