"""References for the label checks: peers.py COMMAND ARGUMENT... prints one line of JSON."""
import json
import sys

import soundfile
import torch

torch.set_num_threads(1)


def voice_activity(listing):
    """Silero's own spans of speech in each 16 kHz file, unpadded, and where its ONNX file is."""
    from importlib.resources import files

    from silero_vad import get_speech_timestamps, load_silero_vad

    model = load_silero_vad()
    spans = []
    for path in json.load(open(listing)):
        samples = torch.from_numpy(soundfile.read(path, dtype="float32")[0])
        found = get_speech_timestamps(samples, model, speech_pad_ms=0, min_speech_duration_ms=50)
        spans.append([[span["start"] / 16000, span["end"] / 16000] for span in found])
    return {"spans": spans, "onnx": str(files("silero_vad.data") / "silero_vad.onnx")}


def small_models(folder):
    """Saves a random model of each layout, with an input and the logits that transformers gives."""
    import transformers

    layouts = {
        "base": ("Wav2Vec2", torch.float32, {}),
        "large": ("Wav2Vec2", torch.float16, dict(feat_extract_norm="layer", do_stable_layer_norm=True, conv_bias=True)),
        "hubert": ("Hubert", torch.bfloat16, dict(feat_proj_layer_norm=False, num_conv_pos_embeddings=15)),
    }
    sizes = dict(hidden_size=32, num_hidden_layers=2, num_attention_heads=4, intermediate_size=64, conv_dim=[24] * 7)
    torch.manual_seed(0)
    samples = torch.randn(1, 12345) + 0.3
    logits = {}
    for name, (family, dtype, options) in layouts.items():
        config = getattr(transformers, f"{family}Config")(**sizes, num_conv_pos_embedding_groups=4, **options)
        model = getattr(transformers, f"{family}ForCTC")(config).eval()
        with torch.no_grad():
            for parameter in model.parameters():
                parameter.add_(0.1 * torch.randn_like(parameter))
            model.to(dtype).save_pretrained(f"{folder}/{name}")
            logits[name] = model.float()(samples).logits.flatten().tolist()
        json.dump({"<pad>": 0, "|": 1, "a": 2}, open(f"{folder}/{name}/vocab.json", "w"))
    return {"samples": samples[0].tolist(), "logits": logits}


def alignments(cases):
    """The cost in nats of the best path. PyTorch's CTC loss sums all paths, and scaling up leaves only that one."""
    scale = 10000
    totals = []
    for case in json.load(open(cases)):
        scores = -scale * torch.tensor(case["costs"], dtype=torch.float64)
        lengths = (torch.tensor(len(scores)), torch.tensor(len(case["ids"])))
        loss = torch.nn.functional.ctc_loss(scores, torch.tensor(case["ids"]), *lengths, reduction="sum")
        totals.append(round(loss.item() / scale))
    return totals


def error_rates(pairs):
    import jiwer

    return [
        [jiwer.cer(label.replace(" ", ""), heard.replace(" ", "")), jiwer.wer(label, heard)]
        for label, heard in json.load(open(pairs))
    ]


def everything(folder):
    """One process, as loading PyTorch takes longer than all the rest."""
    return {
        "activity": voice_activity(f"{folder}/audio.json"),
        "models": small_models(folder),
        "alignments": alignments(f"{folder}/alignments.json"),
        "rates": error_rates(f"{folder}/pairs.json"),
    }


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
