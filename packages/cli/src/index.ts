export type { Io, Output } from "./io";
export { main, run } from "./run";
