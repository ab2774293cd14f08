"""Writes 16 kHz copies with soundfile and soxr HQ: convert.py WAV_SCP FOLDER wav|flac [FRONT_END]."""
import sys

import soundfile
import soxr
from feature_sums import Sums, paths_in

wav_scp, folder, extension, *front_end = sys.argv[1:]
total = Sums(front_end[0]) if front_end else None
for name, path in paths_in(wav_scp):
    samples, rate = soundfile.read(path, dtype="float32")
    if samples.ndim > 1:
        samples = samples.mean(1)
    if rate != 16000:
        samples = soxr.resample(samples, rate, 16000, quality="HQ")
    soundfile.write(f"{folder}/{name}.{extension}", samples, 16000, subtype="PCM_16")
    if total:
        total.add(samples)
if total:
    total.save(f"{folder}/{name}.npy")
