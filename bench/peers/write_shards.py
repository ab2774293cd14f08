"""Packs audio with a toolkit's own writer: write_shards.py webdataset|lhotse-shar|hf wav|flac WAV_SCP FOLDER."""
import os
import sys

SHARD_SIZE = 1000
TEXT = "A LABEL OF THE USUAL LENGTH " * 4

target, encoding, wav_scp, folder = sys.argv[1:]
os.makedirs(folder)
with open(wav_scp) as listing:
    files = [line.rstrip("\n").split(" ", 1) for line in listing]

if target == "hf":
    import datasets
    from datasets.table import embed_table_storage

    datasets.disable_progress_bars()
    for first in range(0, len(files), SHARD_SIZE):
        ids, paths = zip(*files[first : first + SHARD_SIZE])
        shard = datasets.Dataset.from_dict({"audio": paths, "id": ids, "text": [TEXT] * len(ids)})
        shard = shard.cast_column("audio", datasets.Audio(sampling_rate=16000, decode=False))
        # The steps of `push_to_hub`: without the first, the file would hold only paths.
        shard = shard.with_format("arrow").map(embed_table_storage, batched=True, keep_in_memory=True)
        shard.to_parquet(f"{folder}/{first}.parquet")
else:
    import torch
    from lhotse import CutSet, Recording, SupervisionSegment
    from lhotse.dataset.webdataset import export_to_webdataset

    torch.set_num_threads(1)

    def cut_of(name, path):
        cut = Recording.from_file(path, name).to_cut()
        cut.supervisions = [SupervisionSegment(name, name, 0, cut.duration, text=TEXT)]
        return cut

    cuts = CutSet([cut_of(*file) for file in files])
    if target == "webdataset":
        export_to_webdataset(cuts, f"{folder}/%06d.tar", SHARD_SIZE, verbose=False, audio_format=encoding)
    else:
        cuts.to_shar(folder, fields={"recording": encoding}, shard_size=SHARD_SIZE)
