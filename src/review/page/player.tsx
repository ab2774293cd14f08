import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { onThemeChange } from "../../report/page/parts.tsx";
import { drawSpectrogram, drawWaveform, type Sound, soundOf } from "./drawing.ts";

const audio = document.body.appendChild(new Audio());

/** Once someone has pressed play, each row plays as they come to it, until they pause. */
let listening = false;

function play(): void {
  // It is refused when the next row's audio replaces this one first.
  if (audio.getAttribute("src")) audio.play().catch(() => {});
}

export function togglePlay(): void {
  listening = audio.paused;
  if (listening) play();
  else audio.pause();
}

export function playFrom(seconds: number): void {
  audio.currentTime = Math.max(0, seconds);
  listening = true;
  play();
}

export function skip(seconds: number): void {
  playFrom(audio.currentTime + seconds);
}

function Pictures({ sound }: { sound: Sound }): VNode {
  const [waveform, spectrogram] = [useRef<HTMLCanvasElement>(null), useRef<HTMLCanvasElement>(null)];
  const [cursor, clock] = [useRef<HTMLDivElement>(null), useRef<HTMLSpanElement>(null)];
  const seconds = sound.samples.length / sound.sampleRate;
  useEffect(() => {
    const draw = (): void => {
      if (waveform.current) drawWaveform(waveform.current, sound);
      if (spectrogram.current) drawSpectrogram(spectrogram.current, sound);
    };
    let frame = 0;
    const follow = (): void => {
      cursor.current?.style.setProperty("left", `${(100 * audio.currentTime) / seconds}%`);
      clock.current?.replaceChildren(`${audio.currentTime.toFixed(1)} / ${seconds.toFixed(1)} s`);
      cancelAnimationFrame(frame);
      if (!audio.paused) frame = requestAnimationFrame(follow);
    };
    audio.ontimeupdate = follow;
    follow();
    const resizes = new ResizeObserver(draw);
    resizes.observe(waveform.current as Element);
    const stopWatching = onThemeChange(draw);
    return () => {
      resizes.disconnect();
      stopWatching();
      cancelAnimationFrame(frame);
    };
  }, []);
  const seek = (event: PointerEvent): void => {
    playFrom((seconds * event.offsetX) / (event.target as HTMLElement).clientWidth);
  };
  return (
    <>
      <canvas ref={waveform} class="waveform" role="img" aria-label="Waveform" onPointerDown={seek} />
      <canvas ref={spectrogram} class="spectrogram" role="img" aria-label="Spectrogram" onPointerDown={seek} />
      <div ref={cursor} class="cursor" />
      <span class="top-frequency">{sound.sampleRate / 2000} kHz</span>
      <span ref={clock} class="clock" />
    </>
  );
}

/** `wav` is the audio, or why there is none, or undefined while it is on its way. */
export function Player({ wav }: { wav: ArrayBuffer | string | undefined }): VNode {
  useLayoutEffect(() => {
    if (typeof wav !== "object") return;
    const address = URL.createObjectURL(new Blob([wav], { type: "audio/wav" }));
    audio.src = address;
    if (listening) play();
    return () => {
      audio.removeAttribute("src");
      audio.load();
      URL.revokeObjectURL(address);
    };
  }, [wav]);
  return (
    <div class="player">
      {typeof wav === "object" && <Pictures sound={soundOf(wav)} />}
      {typeof wav === "string" && <p class="muted">It cannot be played: {wav}</p>}
    </div>
  );
}
