import os
import sys

# PaddleSpeech makes a folder of logs where it is imported.
os.chdir(sys.argv[1])

from paddlespeech.audio.transform.cmvn import GlobalCMVN
from paddlespeech.audio.transform.spectrogram import LogMelSpectrogramKaldi
from paddlespeech.s2t.frontend.featurizer.text_featurizer import TextFeaturizer
from paddlespeech.s2t.frontend.utility import read_manifest
from paddlespeech.s2t.io.reader import LoadInputsAndTargets
from reading import Frames, heard, report


def read(out, splits):
    folder = out / "paddlespeech"
    tokenizer = TextFeaturizer("char", str(folder / "vocab.txt"))
    fbank = LogMelSpectrogramKaldi(fs=16000, n_mels=80, n_shift=160, win_length=400)
    load = LoadInputsAndTargets()
    utterances, frames = [], Frames()
    for split in splits:
        for row in read_manifest(str(folder / f"manifest.{split}")):
            (samples,), (ids,) = load([(row["utt"], row)])
            (label,) = row["output"]
            assert ids.tolist() == tokenizer.featurize(label["text"])
            assert label["shape"] == [len(ids), tokenizer.vocab_size]
            frames.add(split, fbank(samples, train=False))
            tokens = [tokenizer.vocab_list[id] for id in ids]
            utterances.append(heard(split, samples, label["text"], id=row["utt"], speaker=row["utt2spk"], tokens=tokens))
    stored = GlobalCMVN(str(folder / "mean_std.json"))
    return {"utterances": utterances, "statisticsError": frames.error(stored.mean, stored.std)}


report({"paddlespeech": read})
