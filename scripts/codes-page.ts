// Writes the manual's page of codes to the path that it is given.
import { writeFileSync } from "node:fs";
import { codes } from "../src/codes/index.ts";

const SEVERITIES = {
  fault: ["Faults", "The data is broken. The utterance is rejected, and `check` exits with 1."],
  filter: ["Filters", "An option, a decision or the corpus itself leaves the utterance out. It counts as rejected."],
  warning: ["Warnings", "The utterance is kept, but is worth a look."],
  note: ["Notes", "The utterance is kept, and probably needs nothing."],
};

const sections = Object.entries(SEVERITIES).map(([severity, [heading, effect]]) => {
  const rows = Object.entries(codes)
    .filter(([, info]) => info.severity === severity)
    .sort(([left], [right]) => (left < right ? -1 : 1))
    .map(([code, { meaning, hint }]) => `| \`${code}\` | ${meaning} | ${hint} |`);
  return [`## ${heading}`, "", effect, "", "| Code | Meaning | Next step |", "|---|---|---|", ...rows].join("\n");
});

const introduction = `# Codes

Every rejection and finding has a code. \`check\` and \`summary.json\` count them, \`rejected.jsonl\` gives each rejection's,
and the \`findings\` column of \`corpus.parquet\` lists those of each kept utterance. \`npm run codes\` writes this page from
\`src/codes\`.`;

writeFileSync(process.argv[2] as string, `${[introduction, ...sections].join("\n\n")}\n`);
