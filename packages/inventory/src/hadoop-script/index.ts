export { generateHadoopScript, type HadoopScript, type HadoopScriptOptions } from "./generate";
export {
  type MovedHost,
  type ScriptChanges,
  type ScriptUpdateOptions,
  updateHadoopScript,
} from "./update";
