// For listings that name their audio by id, without a folder or an extension.
import { childPath, parentPath, resolvePath } from "../storage/paths.ts";
import { audioStem, baseName, isAudioName } from "./file-names.ts";
import type { Reading } from "./reading.ts";
import { splitInTrail } from "./split-names.ts";
import { walk } from "./walk.ts";

const MAX_SAMPLED_FOLDERS = 3000;
const TRANSCRIPT_FOLDER = /^(transcript(ion)?s?|texts?|txt|labels?|annotations?|meta(data)?|lists?|stm|etc|docs?)$/i;

/** The folder below which the audio of a listing lies. */
export function audioHome(listing: string, audioRoot: string | undefined): string {
  if (audioRoot !== undefined) return resolvePath(audioRoot);
  const beside = parentPath(listing);
  return TRANSCRIPT_FOLDER.test(baseName(beside)) ? parentPath(beside) : beside;
}

export async function holdsAnyOf(home: string, keys: readonly string[]): Promise<boolean> {
  const stems = new Set(keys.map(audioStem));
  let folders = 0;
  for await (const { files } of walk(home, [])) {
    if (files.some((name) => isAudioName(name) && stems.has(audioStem(name)))) return true;
    if (++folders > MAX_SAMPLED_FOLDERS) break;
  }
  return false;
}

/** Offers each audio file near a listing under its name, and under each longer tail of its path. */
export async function offerNearbyAudio(reading: Reading, listing: string, withFolders: boolean): Promise<void> {
  for await (const { path, trail, files } of walk(audioHome(listing, reading.settings.audioRoot), reading.excluded)) {
    const prefixes = ["", ...(withFolders ? trail.map((_, start) => `${trail.slice(start).join("/")}/`) : [])];
    const split = reading.part.split ? undefined : splitInTrail(trail);
    for (const name of files.filter(isAudioName)) {
      for (const prefix of prefixes) {
        reading.addAudio({ path: childPath(path, name), key: prefix + audioStem(name), split, optional: true });
      }
    }
  }
}
