export * from "./moments";
export * from "./viterbi";
