"""What the drivers of all readers share. A driver takes output folders, and prints what its toolkit read in each."""

import hashlib
import json
import os
import sys
from pathlib import Path

import numpy as np

os.environ.update(HF_DATASETS_OFFLINE="1", HF_UPDATE_DOWNLOAD_COUNTS="0")


def heard(split, samples, text, **details):
    """One utterance as a toolkit loaded it. Samples are 16-bit integers, or floats on the ±1 scale."""
    samples = np.asarray(samples).reshape(-1)
    if samples.dtype != np.int16:
        samples = np.round(samples * 32768).astype(np.int16)
    return dict(split=split, samples=hashlib.sha256(samples.tobytes()).hexdigest(), text=text, **details)


class Frames:
    """Collects the features of the training splits."""

    def __init__(self):
        self.matrices = []

    def add(self, split, matrix):
        if split.startswith("train"):
            self.matrices.append(np.asarray(matrix, dtype=np.float64))

    def error(self, mean, deviation):
        """The largest difference from the statistics that the toolkit read in our file."""
        frames = np.concatenate(self.matrices)
        theirs = np.stack([frames.mean(0), frames.std(0)])
        return float(np.abs(theirs - np.stack([np.ravel(mean), np.ravel(deviation)])).max())


def lines(path):
    return Path(path).read_text(encoding="utf-8").split("\n")[:-1]


def json_lines(path):
    return [json.loads(line) for line in lines(path)]


def keyed(path):
    return dict(line.split(" ", 1) for line in lines(path))


def report(readers):
    """`readers` maps a name to a function of the output folder and the names of its splits."""
    results = {name: [] for name in readers}
    for out in map(Path, sys.argv[1:]):
        os.chdir(out)
        splits = list(json.loads((out / "summary.json").read_text())["splits"])
        for name, read in readers.items():
            results[name].append(read(out, splits))
    print("\n" + json.dumps(results))
