import fftFunction from 'wavesurfer.js/dist/fft.js';
import { hzToMel, melToHz, setupColorMap } from 'wavesurfer.js/dist/spectrogram-render-utils.js';

import type { Sound } from '../audio/sound';
import type { Span } from '../model/passage';
import { type Strip, themed } from './strip';

/** The library declares it as a plain function. */
const FFT = fftFunction as unknown as new (
    size: number,
    rate: number,
    window: 'hann',
) => { calculateSpectrum: (samples: Float32Array) => Float32Array };

const longestWindow = 1024;
const floorDecibels = -100;
const ceilingDecibels = -10;
const palette = setupColorMap('roseus');

export function framesForSpectrogram(view: Span): Span {
    return [Math.floor(view[0]) - longestWindow, Math.ceil(view[1]) + longestWindow];
}

/** For each edge between rows, from the lowest, the bin that it falls in. */
function rowEdges(rows: number, bins: number, rate: number): number[] {
    return Array.from({ length: rows + 1 }, (_, row) => {
        const hertz = melToHz((hzToMel(rate / 2) * row) / rows);
        return Math.min(bins - 1, Math.round((hertz / (rate / 2)) * bins));
    });
}

function paintColumn(image: ImageData, x: number, spectrum: Float32Array, edges: number[]): void {
    for (let row = 0; row < image.height; row++) {
        const low = edges[row] ?? 0;
        const high = Math.max(low + 1, edges[row + 1] ?? 0);
        let magnitude = 1e-9;
        for (let bin = low; bin < high; bin++) {
            magnitude = Math.max(magnitude, spectrum[bin] ?? 0);
        }
        const share =
            (20 * Math.log10(magnitude) - floorDecibels) / (ceilingDecibels - floorDecibels);
        const colour = palette[Math.round(255 * Math.max(0, Math.min(1, share)))] ?? [];
        const at = ((image.height - 1 - row) * image.width + x) * 4;
        for (let part = 0; part < 4; part++) {
            image.data[at + part] = 255 * (colour[part] ?? 1);
        }
    }
}

function paint(sound: Sound, view: Span, width: number, height: number): HTMLCanvasElement {
    const span = framesForSpectrogram(view);
    // Apart, because their sum would lack all that is out of phase.
    const channels = [sound.read(0, span), sound.read(1, span)];
    const step = (view[1] - view[0]) / width;
    // A short window shows just where a click is. A long one leaves no click between two columns.
    const size = step < 16 ? 256 : longestWindow;
    const windowsPerColumn = Math.ceil(step / (size / 2));
    const fft = new FFT(size, sound.rate, 'hann');
    const edges = rowEdges(height, size / 2, sound.rate);
    const image = new ImageData(width, height);
    for (let x = 0; x < width; x++) {
        const highest = new Float32Array(size / 2);
        for (let i = 0; i < windowsPerColumn; i++) {
            const centre = view[0] - span[0] + (x + (i + 0.5) / windowsPerColumn) * step;
            const start = Math.round(centre) - size / 2;
            for (const samples of channels) {
                const spectrum = fft.calculateSpectrum(samples.subarray(start, start + size));
                for (let bin = 0; bin < highest.length; bin++) {
                    highest[bin] = Math.max(highest[bin] ?? 0, spectrum[bin] ?? 0);
                }
            }
        }
        paintColumn(image, x, highest, edges);
    }
    const canvas = Object.assign(document.createElement('canvas'), { width, height });
    canvas.getContext('2d')?.putImageData(image, 0, 0);
    return canvas;
}

/** Working it out takes too long to do while the view moves, so the last picture is stretched. */
export class Spectrogram {
    private last?: { sound: Sound; view: Span; picture: HTMLCanvasElement };

    isCurrent(sound: Sound, view: Span): boolean {
        return this.last?.sound === sound && this.last.view === view;
    }

    /** The sound must have framesForSpectrogram(view). */
    update(sound: Sound, view: Span, width: number, height: number): void {
        this.last = { sound, view, picture: paint(sound, view, width, height) };
    }

    draw(strip: Strip, sound: Sound): void {
        strip.fill('#000');
        if (this.last?.sound === sound) {
            const [begin, end] = this.last.view;
            const left = (begin - strip.view[0]) / strip.framesPerPixel;
            const width = (end - begin) / strip.framesPerPixel;
            strip.pen.drawImage(this.last.picture, left, strip.top, width, strip.height);
        }
        for (const kilohertz of [1, 4, 10]) {
            const share = hzToMel(kilohertz * 1000) / hzToMel(sound.rate / 2);
            if (share < 0.95) {
                const label = strip.band(strip.bottom - share * strip.height - 7, 14);
                label.fill('#000', [strip.view[0], strip.frameAt(46)], 0.6);
                label.text(`${kilohertz} kHz`, themed('text'), 5);
            }
        }
    }
}
