export * from "./collections";
export * from "./option-names";
export * from "./port";
export * from "./words";
