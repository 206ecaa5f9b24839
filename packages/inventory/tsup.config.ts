import { library } from "../../tsup.base";

// Bundling turns each `const` into a `var`, which V8 loads at every use; this inlines the numbers.
export default { ...library, platform: "neutral", minifySyntax: true };
