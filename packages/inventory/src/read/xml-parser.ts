// A module of its own, so that it loads on use. Bundlers give `import("saxes")` no named exports.
export { SaxesParser } from "saxes";
