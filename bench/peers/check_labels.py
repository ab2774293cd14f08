"""Checks labels with a CTC model in transformers: check_labels.py MODEL CLIPS_JSON SHARE SHARES OUT_FILE [PRECISION]."""
import json
import sys

import jiwer
import soundfile
import torch
from transformers import AutoModelForCTC, AutoProcessor

name, listing, share, shares, out, *precision = sys.argv[1:]
torch.set_num_threads(1)
processor = AutoProcessor.from_pretrained(name)
model = AutoModelForCTC.from_pretrained(name).eval()
dtype = torch.bfloat16 if precision == ["bfloat16"] else torch.float32
model = model.to(dtype)
if precision == ["int8"]:
    model = torch.ao.quantization.quantize_dynamic(model, {torch.nn.Linear})

# Longest first, so that the shares are even. This model takes no attention mask, so padded batches would change it.
clips = sorted(json.load(open(listing)), key=lambda clip: -clip["seconds"])[int(share) :: int(shares)]
with open(out, "w") as results, torch.inference_mode():
    for clip in clips:
        samples, rate = soundfile.read(clip["path"], dtype="float32")
        logits = model(processor(samples, sampling_rate=rate, return_tensors="pt").input_values.to(dtype)).logits.float()
        heard = processor.decode(logits[0].argmax(-1))
        ids = torch.tensor(processor.tokenizer(clip["text"]).input_ids)
        loss = torch.nn.functional.ctc_loss(logits[0].log_softmax(-1), ids, [logits.shape[1]], [len(ids)])
        row = {"audio": clip["path"], "hypothesis": heard, "cer": jiwer.cer(clip["text"], heard)}
        print(json.dumps({**row, "loss": loss.item()}), file=results)
