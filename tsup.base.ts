import type { Options } from "tsup";

/** What every published package ships: ESM, CJS and types for both. */
export const library: Options = {
  entry: ["src/index.ts"],
  format: ["esm", "cjs"],
  target: "node20",
  clean: true,
  removeNodeProtocol: false,
  // tsup 8 sets `baseUrl`, which TypeScript 6 refuses without this.
  dts: { compilerOptions: { ignoreDeprecations: "6.0" } },
};
