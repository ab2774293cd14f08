"""resample.py FOLDER: resamples each FROM-TO-NAME.f32 with soxr's HQ filter, into a file with .soxr added."""

import sys
from pathlib import Path

import numpy as np
import soxr

paths = list(Path(sys.argv[1]).glob("*.f32"))
for path in paths:
    source, target = map(int, path.name.split("-")[:2])
    soxr.resample(np.fromfile(path, "float32"), source, target, "HQ").tofile(f"{path}.soxr")
print(len(paths))
