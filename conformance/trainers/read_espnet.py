import nltk

# ESPnet's English phoneme package would fetch its data on import.
nltk.download = lambda *arguments, **options: False

import torch
from espnet2.asr.frontend.default import DefaultFrontend
from espnet2.fileio.read_text import load_num_sequence_text
from espnet2.layers.global_mvn import GlobalMVN
from espnet2.train.dataset import ESPnetDataset
from espnet2.train.preprocessor import CommonPreprocessor
from reading import Frames, heard, keyed, report


def read(out, splits):
    folder = out / "espnet"
    preprocess = CommonPreprocessor(train=False, token_type="char", token_list=str(folder / "tokens.txt"))
    names = preprocess.token_id_converter
    frontend = DefaultFrontend()
    utterances, frames = [], Frames()
    for split in splits:
        data = [(str(folder / split / "wav.scp"), "speech", "sound"), (str(folder / split / "text"), "text", "text")]
        dataset = ESPnetDataset(data, preprocess=preprocess)
        texts = keyed(folder / split / "text")
        speech_shapes = load_num_sequence_text(folder / split / "speech_shape", "csv_int")
        text_shapes = load_num_sequence_text(folder / split / "text_shape.char", "csv_int")
        for key in dataset:
            speech, ids = dataset[key][1]["speech"], dataset[key][1]["text"]
            assert speech_shapes[key] == [len(speech)]
            assert text_shapes[key] == [len(ids), names.get_num_vocabulary_size()]
            frames.add(split, frontend(torch.tensor(speech)[None], torch.tensor([len(speech)]))[0][0])
            utterances.append(heard(split, speech, texts[key], id=key, tokens=names.ids2tokens(ids)))
    stored = GlobalMVN(folder / "feats_stats.npz")
    return {"utterances": utterances, "statisticsError": frames.error(stored.mean, stored.std)}


report({"espnet": read})
