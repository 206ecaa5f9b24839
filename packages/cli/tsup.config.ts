import { library } from "../../tsup.base";

// Everything is bundled, so the command installs alone; split, so a command loads only its own code.
export default { ...library, noExternal: [/.*/], splitting: true, shims: true, minify: true };
