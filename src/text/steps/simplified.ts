import { Converter } from "opencc-js/t2cn";
import { HAN } from "../scripts.ts";
import type { Step } from "./step.ts";

const convert = Converter({ from: "tw", to: "cn" });

export const simplified: Step = { name: "simplified", trigger: `[${HAN}]`, apply: (text) => convert(text) };
