"""Saves Whisper's tokenizer in a folder, and prints the length of each label as the decoder gets it."""

import json
import sys

from transformers import WhisperTokenizerFast

folder, *labels = sys.argv[1:]
tokenizer = WhisperTokenizerFast.from_pretrained("openai/whisper-tiny", language="english", task="transcribe")
tokenizer.set_prefix_tokens(language="english", task="transcribe", predict_timestamps=False)
tokenizer.save_pretrained(folder)
# The model puts the start token in front by itself.
print(json.dumps([len(tokenizer(label).input_ids) - 1 for label in labels]))
