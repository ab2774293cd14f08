export { flacDecode, flacFindFrame, flacMirror } from "./flac-frames";
export { decodeCompanded, decodeFloats, decodeIntegers } from "./pcm";
export { addChannel, deinterleave, interleave16, quantise } from "./samples";
