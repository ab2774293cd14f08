export { decodeImaBlock, decodeMicrosoftBlock } from "./adpcm";
export { flacEncode } from "./flac-encode";
export { flacDecode, flacFindFrame } from "./flac-frames";
export { flacMirror } from "./flac-mirror";
export { decodeCompanded, decodeFloats, decodeIntegers } from "./pcm";
export { addChannel, deinterleave, interleave16, quantise } from "./samples";
