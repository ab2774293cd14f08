import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { assertReadBack, exportCorpora } from "./corpora.ts";

const corpora = exportCorpora(
  "kaldi,lhotse,lhotse-shar,hf,audiofolder,webdataset,whisper,ljspeech,wenet,funasr,deepspeech",
);
const driver = (name: string) => fileURLToPath(new URL(name, import.meta.url));

test("Lhotse loads and validates", (t) => assertReadBack(t, driver("read_lhotse.py"), corpora));

test("datasets and webdataset load", (t) => assertReadBack(t, driver("read_datasets.py"), corpora));

test("statistics agree with torchaudio and NumPy", (t) => assertReadBack(t, driver("read_statistics.py"), corpora));
