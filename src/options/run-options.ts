import * as z from "zod";
import { commaList, option, positiveInteger } from "./values.ts";

export const jobOptions = {
  sources: option(z.array(z.string().min(1)).min(1, "name at least one folder or file to read"), {
    description: "the folders and files to read",
    configOnly: true,
  }),
  to: option(commaList(z.string().toLowerCase()).default([]), {
    value: "TARGETS",
    description: "the trainers to write for, joined by commas; `speechprep formats` lists them",
  }),
  out: option(z.string().min(1).optional(), { value: "DIR", description: "the output folder" }),
};

/** How a run is carried out. None of these changes a byte of the output, so the summary leaves them out. */
export const runOptions = {
  jobs: option(positiveInteger.optional(), { value: "N", description: "worker threads (default: all cores)" }),
  force: option(z.boolean().default(false), {
    description: "replace the earlier output even when less than half of its data is still usable",
  }),
};
