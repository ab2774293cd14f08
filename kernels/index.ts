export * from "./decode/index";
export * from "./dsp/index";
export * from "./labels/index";
export * from "./memory";
export * from "./quality/index";
