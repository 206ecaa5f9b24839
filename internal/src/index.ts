export * from "./collections";
export * from "./default-rack";
export * from "./option-names";
export * from "./options";
export * from "./partition-name";
export * from "./port";
export * from "./words";
