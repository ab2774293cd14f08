import type { Corpus } from "./inputs.ts";
import { OUT, onEachCore, peerScript, type Side } from "./job.ts";

/** `wav.scp` for Kaldi, which reads FLAC through a pipe. */
export function kaldiAudio(list: string): string {
  return `scp:<(sed -E 's/ (.*[.]flac)$/ flac -c -d -s \\1 |/' '${list}')`;
}

export function shell(script: string): string[] {
  return ["bash", "-o", "pipefail", "-c", script];
}

/** Each computes the sums of an 80-bin fbank over the corpus. */
export function fbankPeers(corpus: Corpus): Side[] {
  const python = ["lhotse", "torchaudio", "kaldi-native-fbank"].map((name) =>
    onEachCore(name, (share) => [...peerScript("feature_sums.py"), name, corpus.share(share), `${OUT}/${share}.npy`]),
  );
  const kaldi = onEachCore("Kaldi", (share) =>
    shell(`compute-fbank-feats --num-mel-bins=80 --dither=0 ${kaldiAudio(corpus.share(share))} ark:- |
      compute-cmvn-stats ark:- '${OUT}/${share}.cmvn'`),
  );
  return [...python, kaldi];
}
