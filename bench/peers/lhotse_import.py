"""Lhotse's own importers: lhotse_import.py librispeech|kaldi SOURCE OUTPUT JOBS."""
import sys

kind, source, output, jobs = sys.argv[1:]
if kind == "librispeech":
    from lhotse.recipes import prepare_librispeech

    prepare_librispeech(source, dataset_parts="train-clean-100", output_dir=output, num_jobs=int(jobs))
else:
    from lhotse.kaldi import load_kaldi_data_dir

    recordings, supervisions, _ = load_kaldi_data_dir(source, 16000, num_jobs=int(jobs))
    recordings.to_file(f"{output}/recordings.jsonl")
    supervisions.to_file(f"{output}/supervisions.jsonl")
