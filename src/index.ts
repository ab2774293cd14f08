export { codes } from "./codes/index.ts";
