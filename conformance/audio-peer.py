"""Decodes files with libsndfile into raw floats in a folder, and prints each one's rate and channels."""

import json
import sys
from pathlib import Path

import soundfile

folder = Path(sys.argv[1])
layouts = []
for index, path in enumerate(sys.argv[2:]):
    samples, rate = soundfile.read(path, dtype="float32", always_2d=True)
    samples.tofile(folder / str(index))
    layouts.append([rate, samples.shape[1]])
print(json.dumps(layouts))
