import { problemCodes } from "@topo/audit";

export const problem = problemCodes({
  "command-failed": "lasting",
  "dead-host": "passing",
  "file-differs": "passing",
  "maintenance-expired": "lasting",
  "no-active": "passing",
  "no-headway": "passing",
  "not-registered": "passing",
  "not-taken": "passing",
  "open-blocks": "passing",
  "open-files": "passing",
  "other-change": "lasting",
  "safe-mode": "passing",
  "silent-name-node": "passing",
  "slow-pace": "passing",
  "standby-lags": "passing",
  "tracking-limit": "passing",
  undone: "passing",
});
