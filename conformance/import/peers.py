"""Runs Lhotse's recipes and writers, and prints their utterances as JSON."""

import csv
import json
import sys
from pathlib import Path

from lhotse import CutSet, recipes, set_current_audio_backend
from lhotse.kaldi import load_kaldi_data_dir
from lhotse.recipes import commonvoice


def rows(manifests, split=None):
    if "supervisions" not in manifests:
        return [row for name, part in manifests.items() for row in rows(part, name)]
    return [
        {
            "id": s.id,
            "text": (s.custom or {}).get("normalized_text", s.text),
            "speaker": s.speaker,
            "gender": s.gender,
            "split": split,
            "start": s.start,
            "end": s.end,
            "audio": manifests["recordings"][s.recording_id].sources[0].source,
        }
        for s in manifests["supervisions"]
    ]


def common_voice(folder):
    # The recipe's own entry point starts a process for each table.
    with open(folder / "train.tsv", encoding="utf8") as table:
        parsed = [commonvoice._parse_utterance(folder, "tw", row) for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)]
    return {"train": {"recordings": {r.id: r for r, _ in parsed}, "supervisions": [s for _, s in parsed]}}


def main(samples, made, out):
    # The default backend wants sph2pipe for SPHERE files.
    set_current_audio_backend("LibsndfileBackend")
    librispeech = recipes.prepare_librispeech(samples / "librispeech/LibriSpeech")
    recordings, supervisions, _ = load_kaldi_data_dir(samples / "kaldi/mini_librispeech", 16000)
    found = {
        "librispeech": librispeech,
        "aishell": recipes.prepare_aishell(made / "aishell"),
        "thchs30": recipes.prepare_thchs_30(made / "thchs30"),
        "commonvoice": common_voice(samples / "commonvoice/tw"),
        "ljspeech": recipes.prepare_ljspeech(samples / "ljspeech/LJSpeech-1.1"),
        "kaldi": {"recordings": recordings, "supervisions": supervisions},
        "libritts": recipes.prepare_libritts(made / "libritts", dataset_parts="dev-clean"),
        "mls": recipes.prepare_mls(made / "mls", opus=False)["polish"],
        "vctk": recipes.prepare_vctk(made / "vctk"),
        "tedlium": recipes.prepare_tedlium(made / "tedlium", dataset_parts="dev"),
        "wenetspeech": recipes.prepare_wenet_speech(made / "wenetspeech", dataset_parts=["DEV"]),
    }

    written = librispeech["dev-clean"]
    cuts = CutSet.from_manifests(**written)
    for name in ("pair", "cuts", "shar"):
        (out / name).mkdir()
    for kind, manifest in written.items():
        manifest.to_file(out / "pair" / f"libri_{kind}_dev-clean.jsonl.gz")
    cuts.to_file(out / "cuts" / "cuts_dev-clean.jsonl.gz")
    cuts.to_shar(out / "shar", fields={"recording": "flac"}, shard_size=1)
    print(json.dumps({name: rows(manifests) for name, manifests in found.items()}))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
