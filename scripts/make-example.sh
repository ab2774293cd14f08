#!/usr/bin/env bash
# Generates examples/tiny with eSpeak NG and sox: six synthetic voices, and two faults to show how they are reported.
set -euo pipefail
folder="$(dirname "$0")/../examples/tiny"
rm -rf "$folder"
mkdir -p "$folder/clips"
voices=(m1 f1 m3 f2 m7 f4)
sentences=(
  "Turn on the kitchen light." "What time is it now?" "Play the next song."
  "Turn off the garden light." "Is it going to rain today?" "Stop the music, please."
  "Open the garden door." "What is the next stop?" "Set a timer for ten minutes."
  "Close the kitchen door." "Is the music still on?" "Make it a little warmer."
  "Turn the music down." "When is the next train?" "Call the front desk."
  "Open the front door." "Is the kitchen light on?" "Play it again, please."
)
echo "audio,speaker,text" >"$folder/transcripts.csv"
for index in "${!sentences[@]}"; do
  voice=${voices[index / 3]}
  clip="clips/$voice-$((index % 3 + 1)).flac"
  espeak-ng -v "en-us+$voice" --stdout "${sentences[index]}" |
    sox -R -V1 -t wav - -r 16000 "$folder/$clip" gain -6 pad 0.2 0
  echo "$clip,$voice,\"${sentences[index]}\"" >>"$folder/transcripts.csv"
done
truncate -s 9000 "$folder/clips/m3-2.flac"
rm "$folder/clips/f4-3.flac"
