"""front_ends.py FILE...: prints each front end's pooled frame count, means and deviations over 16 kHz files."""

import json
import sys

import numpy as np
import soundfile
import torch
import torchaudio

torch.set_num_threads(1)


def levelled(samples):
    return samples * np.float32(0.1 / np.sqrt(np.mean(samples.astype(float) ** 2)))


def log_spectrum(samples):
    """PaddlePaddle-DeepSpeech: the one-sided density of 20 ms Hann frames, in double precision."""
    window = np.hanning(320)
    frames = np.stack([samples[start : start + 320] for start in range(0, len(samples) - 319, 160)])
    density = np.abs(np.fft.rfft(frames * window)) ** 2 / (window @ window * 16000)
    return np.log(density * np.r_[1, np.full(159, 2), 1] + 1e-14)


def log_mel(samples, fft_length, hop):
    """ESPnet: torch's centred STFT, then Slaney's filters with an area of one."""
    transform = torchaudio.transforms.MelSpectrogram(
        16000, fft_length, hop_length=hop, n_mels=80, norm="slaney", mel_scale="slaney"
    )
    return transform(torch.from_numpy(samples)).clamp(min=1e-10).log().T.numpy()


def integer_fbank(samples):
    """PPASR: Kaldi's fbank of the samples as 16-bit integers."""
    integers = np.clip(samples * 32768, -32768, 32767).astype("int16")
    return torchaudio.compliance.kaldi.fbank(torch.from_numpy(integers).float()[None], num_mel_bins=80).numpy()


FRONT_ENDS = {
    "log spectrum": lambda samples: log_spectrum(levelled(samples)),
    "log-mel 512": lambda samples: log_mel(samples, 512, 128),
    "log-mel 400": lambda samples: log_mel(samples, 400, 160),
    "levelled fbank": lambda samples: integer_fbank(levelled(samples)),
}

clips = [soundfile.read(path, dtype="float32")[0] for path in sys.argv[1:]]
results = {}
for name, front_end in FRONT_ENDS.items():
    rows = np.concatenate([front_end(clip) for clip in clips]).astype(float)
    results[name] = {"frames": len(rows), "mean": rows.mean(0).tolist(), "deviation": rows.std(0).tolist()}
print(json.dumps(results))
