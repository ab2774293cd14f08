from lhotse import CutSet, load_manifest, validate, validate_recordings_and_supervisions
from lhotse.kaldi import load_kaldi_data_dir
from lhotse.recipes import prepare_ljspeech
from reading import heard, lines, report


def of_cuts(load):
    def read(out, splits):
        utterances = []
        for split in splits:
            for cut in load(out, split):
                validate(cut)
                (said,) = cut.supervisions
                utterances.append(heard(split, cut.load_audio(), said.text, id=said.id, speaker=said.speaker))
        return {"utterances": utterances}

    return read


def joined(recordings, supervisions):
    validate_recordings_and_supervisions(recordings, supervisions)
    cuts = CutSet.from_manifests(recordings=recordings, supervisions=supervisions)
    return cuts.trim_to_supervisions(keep_overlapping=False)


def manifest(out, kind, split):
    return load_manifest(out / "lhotse" / f"{kind}_{split}.jsonl.gz")


def from_manifests(out, split):
    return joined(manifest(out, "recordings", split), manifest(out, "supervisions", split))


def from_kaldi(out, split):
    recordings, supervisions, _ = load_kaldi_data_dir(out / "kaldi" / split, 16000)
    return joined(recordings, supervisions)


def ljspeech(out, splits):
    folder = out / "ljspeech"
    split_of = {line.split("|")[0]: split for split in splits for line in lines(folder / f"metadata_{split}.csv")}
    cuts = joined(**prepare_ljspeech(folder))
    return {
        "utterances": [
            heard(split_of[said.id], cut.load_audio(), said.normalized_text, id=said.id)
            for cut in cuts
            for said in cut.supervisions
        ]
    }


report(
    {
        "cuts": of_cuts(lambda out, split: manifest(out, "cuts", split)),
        "manifests": of_cuts(from_manifests),
        "shar": of_cuts(lambda out, split: CutSet.from_shar(in_dir=out / "lhotse-shar" / split)),
        "kaldi": of_cuts(from_kaldi),
        "ljspeech": ljspeech,
    }
)
