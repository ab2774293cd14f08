"""Aligns stored logits with torchaudio: forced_alignment.py FOLDER REPEATS."""
import json
import sys

import numpy
import torch
from torchaudio.functional import forced_align

folder, repeats = sys.argv[1], int(sys.argv[2])
torch.set_num_threads(1)
cases = json.load(open(f"{folder}/cases.json"))
logits = torch.from_numpy(numpy.fromfile(f"{folder}/logits.f32", dtype="float32")).view(1, -1, cases["size"])
for _ in range(repeats):
    for case in cases["clips"]:
        forced_align(logits[:, case["from"] : case["to"]].log_softmax(-1), torch.tensor([case["ids"]]))
