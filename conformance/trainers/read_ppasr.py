from importlib import import_module
from importlib.util import find_spec

from reading import Frames, heard, report

FRONT_END = {"feature_method": "fbank", "n_mels": 80, "use_dB_normalization": True, "target_dB": -20}


def reader(package):
    Dataset = getattr(import_module(f"{package}.data_utils.reader"), f"{package.upper()}Dataset")
    AudioSegment = import_module(f"{package}.data_utils.audio").AudioSegment
    FeatureNormalizer = import_module(f"{package}.data_utils.normalizer").FeatureNormalizer

    def read(out, splits):
        folder = out / "ppasr"
        utterances, frames, skipped = [], Frames(), 0
        for split in splits:
            files = (FRONT_END, str(folder / f"manifest.{split}"), str(folder / "vocabulary.txt"))
            dataset = Dataset(*files, max_duration=-1)
            skipped += len(dataset) - len(Dataset(*files, min_duration=0.5, max_duration=20))
            for index, row in enumerate(dataset.data_list):
                features, ids = dataset[index]
                frames.add(split, features)
                samples = AudioSegment.from_file(row["audio_filepath"]).samples
                utterances.append(heard(split, samples, row["text"], tokens=[dataset.vocab_list[id] for id in ids]))
        stored = FeatureNormalizer(str(folder / "mean_istd.json"))
        error = frames.error(stored.mean, 1 / stored.istd)
        return {"utterances": utterances, "statisticsError": error, "skipped": skipped}

    return read


# The two differ only in their framework, and Paddle and PyTorch cannot share a process.
report({package: reader(package) for package in ("ppasr", "masr") if find_spec(package)})
