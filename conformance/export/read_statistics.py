"""Reads the targets whose trainers are not installed in CI, and computes their features with torchaudio and NumPy."""

import json

import numpy as np
import soundfile
import torch
from reading import Frames, heard, json_lines, lines, report
from torchaudio.compliance import kaldi


def fbank(samples, window="povey"):
    return kaldi.fbank(torch.tensor(samples * 32768)[None], num_mel_bins=80, dither=0, window_type=window).numpy()


def stacked_fbank(samples):
    frames = fbank(samples, "hamming")
    rows = np.arange(0, len(frames), 6)[:, None] + np.arange(-3, 4)
    return frames[rows.clip(0, len(frames) - 1)].reshape(len(rows), -1)


def log_spectrum(samples):
    levelled = samples * 0.1 / np.sqrt(np.mean(samples**2))
    window = np.hanning(320)
    frames = np.lib.stride_tricks.sliding_window_view(levelled, 320)[::160]
    power = np.abs(np.fft.rfft(frames * window)) ** 2 / (np.sum(window**2) * 16000)
    power[:, 1:-1] *= 2
    return np.log(power + 1e-14)


def global_cmvn(out):
    stored = json.loads((out / "wenet/global_cmvn").read_text())
    mean = np.array(stored["mean_stat"]) / stored["frame_num"]
    return mean, np.sqrt(np.array(stored["var_stat"]) / stored["frame_num"] - mean**2)


def am_mvn(out):
    shift, scale = (np.array(lines(out / "funasr/am.mvn")[line].split()[3:-1], dtype=float) for line in (4, 6))
    return -shift, 1 / scale


def mean_std(out):
    stored = np.load(out / "deepspeech/mean_std.npz")
    assert stored["mean"].shape == stored["std"].shape == (161, 1)
    return stored["mean"], stored["std"]


def reader(listing, audio, text, features, statistics):
    def read(out, splits):
        utterances, frames = [], Frames()
        for split in splits:
            for row in json_lines(out / listing.format(split)):
                span = {"start": int(row["start"] * 16000), "stop": int(row["end"] * 16000)} if "start" in row else {}
                samples, _ = soundfile.read(row[audio], dtype="float32", **span)
                frames.add(split, features(samples))
                utterances.append(heard(split, samples, row[text]))
        return {"utterances": utterances, "statisticsError": frames.error(*statistics(out))}

    return read


report(
    {
        "wenet": reader("wenet/{}/data.list", "wav", "txt", fbank, global_cmvn),
        "funasr": reader("funasr/{}.jsonl", "source", "target", stacked_fbank, am_mvn),
        "deepspeech": reader("deepspeech/manifest.{}", "audio_filepath", "text", log_spectrum, mean_std),
    }
)
