import yaml
from nemo.collections.asr.data import audio_to_text
from nemo.collections.common.data.lhotse.nemo_adapters import LazyNeMoTarredIterator
from nemo.collections.common.tokenizers import SentencePieceTokenizer
from reading import heard, report


def tars(folder):
    return str(folder / f"audio__OP_0..{len(list(folder.glob('*.tar'))) - 1}_CL_.tar")


def reader(target, load):
    def read(out, splits):
        model = out / target / "tokenizer/tokenizer.model"
        if model.exists():
            tokenizer = SentencePieceTokenizer(str(model))
            kind, options, names = "BPE", {"tokenizer": tokenizer, "use_start_end_token": False}, tokenizer.ids_to_tokens
        else:
            labels = yaml.safe_load((out / target / "labels.yaml").read_text())
            kind, options, names = "Char", {"labels": labels, "normalize": False}, lambda ids: [labels[id] for id in ids]
        utterances = []
        for split in splits:
            dataset, items = load(out / target, split, kind, dict(options, sample_rate=16000, return_sample_id=True))
            for samples, _, ids, _, index in items:
                row = dataset.get_manifest_sample(index)
                utterances.append(heard(split, samples, row.text_raw, speaker=row.speaker, tokens=names(ids.tolist())))
        return {"utterances": utterances}

    return read


def plain(folder, split, kind, options):
    dataset = getattr(audio_to_text, f"AudioTo{kind}Dataset")(str(folder / f"{split}.json"), **options)
    return dataset, (dataset[index] for index in range(len(dataset)))


def tarred(folder, split, kind, options):
    Dataset = getattr(audio_to_text, f"TarredAudioTo{kind}Dataset")
    dataset = Dataset(tars(folder / split), str(folder / split / "tarred_audio_manifest.json"), world_size=1, **options)
    return dataset, dataset


def through_lhotse(out, splits):
    utterances = []
    for split in splits:
        folder = out / "nemo-tar" / split
        manifests = tars(folder).replace("audio__OP", "sharded_manifests/manifest__OP").replace(".tar", ".json")
        for cut in LazyNeMoTarredIterator(manifests, tars(folder)):
            utterances.append(heard(split, cut.load_audio(), cut.supervisions[0].text))
    return {"utterances": utterances}


report({"nemo": reader("nemo", plain), "nemo-tar": reader("nemo-tar", tarred), "sharded manifests": through_lhotse})
