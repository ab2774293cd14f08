from funasr.datasets.audio_datasets.datasets import AudioDataset
from funasr.frontends.wav_frontend import WavFrontend, load_cmvn
from funasr.tokenizer.char_tokenizer import CharTokenizer
from funasr.utils.load_utils import load_audio_text_image_video
from reading import Frames, heard, keyed, report

NO_LIMITS = {"max_source_length": 10**6, "max_token_length": 10**6}


def read(out, splits):
    folder = out / "funasr"
    words = folder / "seg_dict"
    tokenizer = CharTokenizer(token_list=str(folder / "tokens.txt"), seg_dict=str(words) if words.exists() else None)
    frontend = WavFrontend(window="hamming", n_mels=80, lfr_m=7, lfr_n=6, dither=0.0)
    utterances, frames, skipped = [], Frames(), 0
    for split in splits:

        def load(**limits):
            path = str(folder / f"{split}.jsonl")
            return AudioDataset(path, "IndexDSJsonl", frontend=frontend, tokenizer=tokenizer, **limits)

        dataset = load(**NO_LIMITS)
        skipped += len(dataset) - len(load())
        for index, length in enumerate(keyed(folder / split / "text_shape").values()):
            row, item = dataset.index_ds[index], dataset[index]
            frames.add(split, item["speech"])
            samples = load_audio_text_image_video(row["source"], fs=16000)
            tokens = tokenizer.ids2tokens(item["text"].tolist())
            utterances.append(heard(split, samples, row["target"], tokens=tokens, listedTokens=int(length)))
    shift, scale = load_cmvn(str(folder / "am.mvn")).numpy()
    return {"utterances": utterances, "statisticsError": frames.error(-shift, 1 / scale), "skipped": skipped}


report({"funasr": read})
