"""Plants faults in real recordings: plant_faults.py SAMPLES OUT tuning|reporting.

Every other recording of each corpus is for tuning the thresholds, and the rest are for reporting.
OUT gets a folder of WAV files for each kind of fault, and list.txt, which names them all.
"""

import json
import sys
from pathlib import Path

import numpy as np
import soundfile
import soxr

CORPORA = ["librispeech/**/*.flac", "aishell/**/*.wav", "thchs30/**/data/*.wav", "commonvoice/**/*.mp3", "ljspeech/**/*.wav"]

samples, out, half = Path(sys.argv[1]), Path(sys.argv[2]), ["tuning", "reporting"].index(sys.argv[3])
random = np.random.default_rng(half)
noises = [soundfile.read(path, dtype="float32") for path in sorted(samples.glob("noise/*.wav"))]


def clipped(audio, rate):
    """Overdriven by 6 to 20 dB; half are then turned down, so that their flat tops are not at full scale."""
    gain = 10 ** (random.uniform(6, 20) / 20) / np.abs(audio).max()
    return np.clip(audio * gain, -1, 1) * random.choice([1, random.uniform(0.2, 0.9)])


def band_limited(audio, rate):
    return soxr.resample(soxr.resample(audio, rate, 8000), 8000, rate)


def noisy(audio, rate):
    """White noise or a recorded one, 0 to 10 dB below the mean power of the utterance."""
    kind = random.integers(len(noises) + 1)
    if kind == len(noises):
        noise = random.standard_normal(len(audio), dtype="float32")
    else:
        whole, noise_rate = noises[kind]
        length = len(audio) * noise_rate // rate + 2
        start = random.integers(len(whole) - length)
        noise = soxr.resample(whole[start : start + length], noise_rate, rate)[: len(audio)]
    mixed = audio + noise * (audio.std() / noise.std() / 10 ** (random.uniform(0, 10) / 20))
    return mixed * min(1, 0.9 / np.abs(mixed).max())


def cut(audio, rate):
    """Starts or ends at a random point in a syllable: amid 50 ms that are within 15 dB of the loudest 50 ms."""
    width = rate // 20
    powers = audio[: len(audio) // width * width].reshape(-1, width).var(axis=1)
    point = random.choice(np.flatnonzero(powers > powers.max() / 10**1.5)) * width + width // 2
    return audio[:point] if point > len(audio) / 2 else audio[point:]


lines = []


def write(name, audio, rate):
    path = out / name
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, np.clip(np.rint(audio * 32768), -32768, 32767).astype("int16"), rate)
    lines.append(f"{name}\tutterance {len(lines)}\n")


paths = [path for corpus in CORPORA for path in sorted(samples.glob(corpus))[half::2]]
for path in paths:
    audio, rate = soundfile.read(path, dtype="float32")
    write(f"untouched/{path.stem}.wav", audio, rate)
    for fault in [clipped, band_limited, noisy, cut]:
        write(f"{fault.__name__}/{path.stem}.wav", fault(audio, rate), rate)
    # The same samples in another container: FLAC, or WAV with two equal channels.
    if random.integers(2):
        write(f"duplicate/{path.stem}.flac", audio, rate)
    else:
        write(f"duplicate/{path.stem}.wav", np.stack([audio, audio], axis=1), rate)

(out / "list.txt").write_text("".join(lines))
print(json.dumps({"utterances": len(paths)}))
