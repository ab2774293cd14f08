export { keepCandidates } from "./candidates";
export * from "./moments";
export * from "./viterbi";
