"""Sums features over the audio of a wav.scp: feature_sums.py FRONT_END WAV_SCP OUTPUT."""
import sys

import numpy as np
import soundfile

# Longer audio is taken in blocks, which keeps it in memory and in the processor's cache.
BLOCK_SAMPLES = 60 * 16000


def lhotse():
    import torch
    from lhotse import Fbank, FbankConfig

    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    extractor = Fbank(FbankConfig(num_mel_bins=80))
    return lambda samples: extractor.extract(samples, 16000)


def torchaudio():
    import torch
    from torchaudio.compliance import kaldi

    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    return lambda samples: kaldi.fbank(torch.from_numpy(samples * 32768)[None], num_mel_bins=80, dither=0).numpy()


def kaldi_native_fbank():
    import kaldi_native_fbank as knf

    options = knf.FbankOptions()
    options.frame_opts.dither = 0
    options.mel_opts.num_bins = 80

    def extract(samples):
        bank = knf.OnlineFbank(options)
        bank.accept_waveform(16000, (samples * 32768).tolist())
        return np.stack([bank.get_frame(frame) for frame in range(bank.num_frames_ready)])

    return extract


def numpy_spectrum():
    window = np.hanning(320).astype(np.float32)
    scale = np.full(161, 2 / (np.sum(window**2) * 16000), np.float32)
    scale[[0, -1]] /= 2

    def extract(samples):
        levelled = samples * np.float32(0.1 / np.sqrt(np.dot(samples, samples) / len(samples)))
        spectrum = np.fft.rfft(np.lib.stride_tricks.sliding_window_view(levelled, 320)[::160] * window)
        return np.log((spectrum.real**2 + spectrum.imag**2) * scale + np.float32(1e-14))

    return extract


FRONT_ENDS = {
    "lhotse": lhotse,
    "torchaudio": torchaudio,
    "kaldi-native-fbank": kaldi_native_fbank,
    "numpy": numpy_spectrum,
}


def paths_in(wav_scp):
    with open(wav_scp) as lines:
        return [line.rstrip("\n").split(" ", 1) for line in lines]


class Sums:
    def __init__(self, front_end):
        self.extract = FRONT_ENDS[front_end]()
        self.frames, self.sums, self.squares = 0, np.float64(0), np.float64(0)

    def add(self, samples):
        if len(samples) < 400:
            return
        features = self.extract(samples)
        self.frames += len(features)
        self.sums = self.sums + features.sum(0)
        self.squares = self.squares + np.einsum("ij,ij->j", features, features)

    def save(self, path):
        np.save(path, np.stack([self.sums, self.squares]) / max(1, self.frames))


if __name__ == "__main__":
    total = Sums(sys.argv[1])
    for _, path in paths_in(sys.argv[2]):
        with soundfile.SoundFile(path) as audio:
            for _ in range(0, audio.frames, BLOCK_SAMPLES):
                total.add(audio.read(BLOCK_SAMPLES, dtype="float32"))
    total.save(sys.argv[3])
