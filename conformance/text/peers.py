"""Runs the text peers on the lines of a file, and prints the results as JSON."""

import json
import sys


def wetext(lines, language):
    from wetext import Normalizer

    normalizer = Normalizer(lang=language, operator="tn")
    return [normalizer.normalize(line) for line in lines]


def zhconv(lines, locale):
    from zhconv import convert

    return [convert(line, locale) for line in lines]


def segment(lines, model):
    from sentencepiece import SentencePieceProcessor

    processor = SentencePieceProcessor(model_file=model)
    return {
        "pieces": [processor.id_to_piece(id) for id in range(len(processor))],
        "special": [processor.unk_id(), processor.eos_id()],
        "tokens": processor.encode(lines, out_type=str),
        "unknown": sum(ids.count(processor.unk_id()) for ids in processor.encode(lines)),
    }


def train(lines, options):
    from sentencepiece import SentencePieceTrainer

    SentencePieceTrainer.train(sentence_iterator=iter(lines), num_threads=1, minloglevel=2, **json.loads(options))


job, path, argument = sys.argv[1:]
with open(path, encoding="utf-8") as file:
    print(json.dumps(globals()[job](file.read().split("\n"), argument)))
