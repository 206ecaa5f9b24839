export { generateHadoopScript, type HadoopScript, type HadoopScriptOptions } from "./generate";
export { GENERATED_MARK } from "./script-text";
