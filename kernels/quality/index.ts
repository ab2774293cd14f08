export * from "./fingerprint";
export * from "./measures";
