"""Usage: text.py JOB SENTENCES OUT SHARE SHARES. Writes a line for each sentence of its share."""

import sys

job, path, out, share, shares = sys.argv[1:]
with open(path, encoding="utf-8") as file:
    lines = file.read().splitlines()

if job == "bpe":
    from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

    # It has threads of its own, so one process does it all.
    threads = int(shares)
    SentencePieceTrainer.train(
        input=path,
        model_prefix=f"{out}/bpe",
        model_type="bpe",
        vocab_size=5003,
        normalization_rule_name="identity",
        num_threads=threads,
        minloglevel=2,
    )
    processor = SentencePieceProcessor(model_file=f"{out}/bpe.model")
    results = (
        " ".join(pieces)
        for start in range(0, len(lines), 10_000)
        for pieces in processor.encode(lines[start : start + 10_000], out_type=str, num_threads=threads)
    )
elif job == "zhconv":
    import re

    from zhconv import convert

    punctuation = re.compile(r"\W+")
    results = (punctuation.sub("", convert(line, "zh-cn")) for line in lines[int(share) :: int(shares)])
else:
    from wetext import Normalizer

    results = map(Normalizer(lang=job, operator="tn").normalize, lines[int(share) :: int(shares)])

with open(f"{out}/{share}", "w", encoding="utf-8") as file:
    file.writelines(f"{result}\n" for result in results)
