import type { FeatureSums, KaldiFeatureSpec } from "../../features/feature-spec.ts";
import type { ExportSettings } from "../export-run.ts";
import { jsonLine } from "../json-line.ts";
import { ONE_LINE } from "../label-rules.ts";
import { longerThan, moreTokensThan, unknownTokens } from "../limits.ts";
import { ONE_WORD } from "../names.ts";
import { command } from "../readme.ts";
import { moments, trainerFbank } from "../statistics.ts";
import type { Target } from "../target.ts";
import type { TargetOutput } from "../target-output.ts";

const SOURCE_LENGTH = "(num_samples * 100 // sample_rate)";
const TARGET_LENGTH = "if(contains(text, ' '), len(string_split(text, ' ')), length(text))";

function frontEnd(settings: ExportSettings): KaldiFeatureSpec {
  return { ...trainerFbank(settings), window: "hamming", stack: { m: settings.lfrM, n: settings.lfrN } };
}

function amMvn(sums: FeatureSums): string {
  const { mean, deviation } = moments(sums);
  const size = `${mean.length} ${mean.length}`;
  const vector = (values: number[]): string => `<LearnRateCoef> 0 [ ${values.join(" ")} ]`;
  return [
    `<Nnet>\n<Splice> ${size}\n[ 0 ]`,
    `<AddShift> ${size}\n${vector(mean.map((value) => -value))}`,
    `<Rescale> ${size}\n${vector(deviation.map((value) => 1 / value))}`,
    "</Nnet>\n",
  ].join("\n");
}

async function writeLists(output: TargetOutput): Promise<void> {
  const { lfrM, lfrN } = output.settings;
  const dimension = frontEnd(output.settings).numMelBins * lfrM;
  const values = {
    "wav.scp": output.audioPath(),
    text: "text",
    speech_shape: `((num_samples * 100 - 1) // (sample_rate * ${lfrN}) + 1) || ',${dimension}'`,
    text_shape: "token_count",
  };
  const line = jsonLine({
    key: "id",
    source: output.audioPath(),
    source_len: SOURCE_LENGTH,
    target: "text",
    target_len: TARGET_LENGTH,
  });
  for (const { name, rows } of output.splits) {
    for (const [file, value] of Object.entries(values)) {
      await output.lines(`${name}/${file}`, `id || ' ' || ${value}`, rows);
    }
    await output.lines(`${name}.jsonl`, line, rows);
  }
}

export const funasr: Target = {
  needs: (settings) => ({
    audio: {
      rate: 16000,
      formats: ["wav16", "flac16"],
      segments: false,
      unusablePath: String.raw`[\pZ\p{Cc}]|/cpfs01`,
    },
    statistics: frontEnd(settings),
  }),
  ids: ONE_WORD,
  labels: ONE_LINE,
  vocabulary: {
    units: "auto",
    minCount: 1,
    first: ["<blank>", "<s>", "</s>"],
    last: ["<unk>"],
    order: "token",
    required: ["<unk>"],
  },
  limits: (corpus) => [
    longerThan(20.48, "dataset_conf.max_source_length", `${SOURCE_LENGTH} > 2048`),
    moreTokensThan(2048, "dataset_conf.max_target_length", TARGET_LENGTH),
    unknownTokens(corpus, "tokenizer_conf.token_list"),
  ],
  async write(output) {
    await writeLists(output);
    await output.tokens("tokens.txt", "token");
    await output.statistics("am.mvn", amMvn);
    output.readme(
      "Data for FunASR",
      command(
        "torchrun funasr/bin/train.py --config-path conf --config-name train.yaml",
        ["++train_data_set_list=", output.path(`${output.split("train").name}.jsonl`)],
        ["++valid_data_set_list=", output.path(`${output.split("dev", "test").name}.jsonl`)],
        ["++tokenizer_conf.token_list=", output.path("tokens.txt")],
        ["++frontend_conf.cmvn_file=", output.path("am.mvn")],
      ),
    );
  },
};
