import io
import tempfile

from reading import heard, report  # It must turn `datasets` offline before that is imported.

import datasets
import soundfile
import webdataset

datasets.disable_progress_bars()
cache = tempfile.TemporaryDirectory()


def load(path, **options):
    return datasets.load_dataset(str(path), cache_dir=cache.name, **options)


def samples(audio):
    return audio.get_all_samples().data.numpy()


def from_card(target):
    def read(out, splits):
        dataset = load(out / target)
        assert len(dataset) == len(splits)
        rows = [(split, row) for split in splits for row in dataset[split.replace("-", "_")]]
        utterances = [
            heard(split, samples(row["audio"]), row["text"], id=row["id"], speaker=row["speaker"]) for split, row in rows
        ]
        return {"utterances": utterances}

    return read


def whisper(out, splits):
    utterances = []
    for split in splits:
        dataset = load("json", data_files=str(out / "whisper" / f"{split}.jsonl"), split="train")
        for row in dataset.cast_column("audio", datasets.Audio(sampling_rate=16000)):
            utterances.append(heard(split, samples(row["audio"]), row["sentence"], id=row["id"]))
    return {"utterances": utterances}


def from_shards(load_shards, decode):
    def read(out, splits):
        utterances = []
        for split in splits:
            for row in load_shards([str(path) for path in (out / "webdataset" / split).glob("*.tar")]):
                audio = decode(row["flac"] if "flac" in row else row["wav"])
                utterances.append(heard(split, audio, row["txt"], id=row["__key__"], speaker=row["json"]["speaker"]))
        return {"utterances": utterances}

    return read


report(
    {
        "hf": from_card("hf"),
        "audiofolder": from_card("audiofolder"),
        "whisper": whisper,
        "webdataset through datasets": from_shards(
            lambda paths: load("webdataset", data_files=paths, split="train"), samples
        ),
        "webdataset": from_shards(
            lambda paths: webdataset.WebDataset(paths, shardshuffle=False).decode(),
            lambda data: soundfile.read(io.BytesIO(data), dtype="int16")[0],
        ),
    }
)
