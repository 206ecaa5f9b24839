export { type Clock, REAL_CLOCK } from "./clock";
export { type CommandOptions, type HostCommand, hostCommand } from "./command";
export type { Decision, Executor, Timing } from "./executor";
export { type LoopOptions, type Outcome, problemFrom, runExecutor } from "./loop";
