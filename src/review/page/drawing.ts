import Fft from "fft.js";
import { themeColour } from "../../report/page/parts.tsx";

const WINDOW_SECONDS = 0.02;
const RANGE_DB = 75;
/** From silence to the loudest, as red, green and blue. */
const RAMP = [
  [12, 10, 30],
  [70, 22, 110],
  [170, 50, 110],
  [245, 125, 70],
  [252, 245, 180],
] as const;

export interface Sound {
  readonly samples: Int16Array;
  readonly sampleRate: number;
}

/** The server sends mono 16-bit WAV with the shortest header. */
export function soundOf(wav: ArrayBuffer): Sound {
  return { samples: new Int16Array(wav, 44), sampleRate: new DataView(wav).getUint32(24, true) };
}

/** Scaled to the peak, so that a quiet clip can be read too. Red marks full scale. */
export function drawWaveform(canvas: HTMLCanvasElement, { samples }: Sound): void {
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  Object.assign(canvas, { width, height });
  const columns = Array.from({ length: width }, (_, x) => {
    let [low, high] = [0, 0];
    const end = Math.ceil(((x + 1) * samples.length) / width);
    for (const sample of samples.subarray(Math.floor((x * samples.length) / width), end)) {
      if (sample < low) low = sample;
      if (sample > high) high = sample;
    }
    return { low, high, peak: Math.max(-low, high) };
  });
  const scale = (0.47 * height) / Math.max(1, ...columns.map(({ peak }) => peak));
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  const [usual, clipped] = [themeColour("accent"), themeColour("fault")];
  for (const [x, { low, high, peak }] of columns.entries()) {
    context.fillStyle = peak >= 32_767 ? clipped : usual;
    context.fillRect(x, height / 2 - high * scale, 1, Math.max(1, (high - low) * scale));
  }
}

function paint(pixels: Uint8ClampedArray, index: number, strength: number): void {
  const position = Math.max(0, Math.min(0.999, strength)) * (RAMP.length - 1);
  const step = Math.floor(position);
  for (let colour = 0; colour < 3; colour++) {
    const [from = 0, to = 0] = [RAMP[step]?.[colour], RAMP[step + 1]?.[colour]];
    pixels[4 * index + colour] = from + (to - from) * (position - step);
  }
  pixels[4 * index + 3] = 255;
}

/** One frame for each pixel, up to half of the sample rate, so that a missing band shows. */
export function drawSpectrogram(canvas: HTMLCanvasElement, { samples, sampleRate }: Sound): void {
  const size = 2 ** Math.max(6, Math.min(11, Math.ceil(Math.log2(WINDOW_SECONDS * sampleRate))));
  const [width, height] = [Math.max(1, canvas.clientWidth), size / 2];
  Object.assign(canvas, { width, height });
  const fft = new Fft(size);
  const hann = Float32Array.from({ length: size }, (_, index) => Math.sin((Math.PI * index) / size) ** 2);
  const [frame, spectrum] = [new Float32Array(size), new Float32Array(2 * size)];
  const levels = new Float32Array(width * height);
  for (let x = 0; x < width; x++) {
    const start = Math.round(((x + 0.5) * samples.length) / width - size / 2);
    for (let index = 0; index < size; index++) frame[index] = (samples[start + index] ?? 0) * (hann[index] as number);
    fft.realTransform(spectrum, frame);
    for (let bin = 0; bin < height; bin++) {
      const power = (spectrum[2 * bin] as number) ** 2 + (spectrum[2 * bin + 1] as number) ** 2;
      levels[(height - 1 - bin) * width + x] = 10 * Math.log10(power + 1e-3);
    }
  }
  const floor = levels.reduce((most, level) => Math.max(most, level), RANGE_DB) - RANGE_DB;
  const image = new ImageData(width, height);
  for (let index = 0; index < levels.length; index++)
    paint(image.data, index, ((levels[index] as number) - floor) / RANGE_DB);
  canvas.getContext("2d")?.putImageData(image, 0, 0);
}
