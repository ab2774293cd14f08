import { Rejection } from "../../base/errors.ts";
import { ALPHANUMERIC, HAN, HAN_TEXT } from "../scripts.ts";
import { firstFew, type Step } from "./step.ts";

const notHan = new RegExp(`[^${HAN}]+`, "gu");
const spoken = /(?:(?!\p{Variation_Selector})[\p{L}\p{N}\p{M}\p{Sc}%‰&@+=×÷±°℃℉\ufffd])+/gu;

export const han: Step = {
  name: "han",
  trigger: `[^${HAN}]`,
  apply(text) {
    const lost = text.match(notHan)?.join(" ").match(spoken);
    if (lost) throw new Rejection("not-han", `han-only would drop ${firstFew(lost)}; --text zh keeps it`);
    return text.replace(notHan, "");
  },
};

const spacesInHan = new RegExp(`([${HAN_TEXT}]) +(?=[${HAN_TEXT}])`, "gu");

export const joinHan: Step = {
  name: "join-han",
  trigger: `[${HAN_TEXT}] +[${HAN_TEXT}]`,
  apply: (text) => text.replace(spacesInHan, "$1"),
};

const boundary = new RegExp(`[${HAN}](?=[${ALPHANUMERIC}])|[${ALPHANUMERIC}%](?=[${HAN}])`, "gu");

export const scriptSpacing: Step = {
  name: "script-spacing",
  trigger: `[${HAN}][${ALPHANUMERIC}]|[${ALPHANUMERIC}%][${HAN}]`,
  apply: (text) => text.replace(boundary, "$& "),
};
