import type { Peaks } from '../audio/peaks';
import type { Sound } from '../audio/sound';
import type { Take } from '../audio/take';
import { clamp, type Mark } from '../model/passage';
import { h } from '../ui/dom';
import { debounced, Value, watch } from '../ui/value';
import type { Deck } from './deck';
import { type LaneLayout, layOut } from './lane_layout';
import { Lanes, naturalHeight } from './lanes';
import { drawMarks, drawRuler, type Flag, flagAt } from './ruler';
import { framesForSpectrogram, Spectrogram } from './spectrogram';
import { Strip, themed } from './strip';
import { TrackList } from './track_list';
import { framesAround, magnificationOf, Waveform } from './waveform';

const rulerHeight = 18;
const flagsHeight = 18;
const leastWaveHeight = 40;
/** A wider view is drawn from the peaks alone. */
const mostFramesLoaded = 2 ** 21;

/** The canvas with the ruler, the markers, the waveform, the spectrogram and the lanes. */
export class Picture {
    readonly canvas = h('canvas', { role: 'img', 'aria-label': 'Waveform and lanes' });
    readonly showsSpectrogram = new Value(false);
    /** Whether what is on the canvas is the take on the deck, with nothing still to come. */
    readonly isComplete = new Value(false);
    readonly trackList: TrackList;
    /** The most that the lanes may take, in pixels, once the user has said. */
    readonly lanesLimit = new Value<number | null>(null);
    private readonly spectrogram = new Spectrogram();
    private layout?: LaneLayout;
    /** The take's own, or those of the one that it replaced until they come. */
    private peaks: Peaks | null = null;
    private gain = 1;
    private isSilent = false;
    private wave?: Strip;
    private flags: Flag[] = [];
    private lanes?: Lanes;
    private isDue = false;
    private drawCount = 0;
    private spectrogramStrip?: Strip;
    private readonly updateSpectrogramSoon = debounced(60, () => this.updateSpectrogram());

    constructor(private readonly deck: Deck) {
        const redraw = (): void => this.redraw();
        this.trackList = new TrackList(deck);
        this.trackList.scroller.addEventListener('scroll', redraw);
        let title: string | undefined;
        deck.take.onChange(() => {
            const take = deck.take.get();
            this.layout = take ? layOut(take.passage) : undefined;
            if (take?.passage.title !== title) {
                this.peaks = null;
                this.trackList.scroller.scrollTop = 0;
            }
            title = take?.passage.title;
            watch(take ? [take.peaks, take.partPeaks] : [], () => this.takePeaks());
        });
        watch(
            [
                deck.mark,
                deck.side,
                deck.tracks,
                deck.viewport.span,
                this.showsSpectrogram,
                this.lanesLimit,
            ],
            redraw,
        );
        new ResizeObserver(redraw).observe(this.canvas);
    }

    frameAt(x: number): number {
        return this.wave?.frameAt(x) ?? 0;
    }

    /** The marker whose line or label is at this point. */
    markAt(x: number, y: number): Mark | undefined {
        const { top = 0, bottom = 0 } = this.wave ?? {};
        return y >= rulerHeight && y < bottom ? flagAt(this.flags, x, y < top)?.mark : undefined;
    }

    /** Whether there are more tracks than show, at this height. */
    hasTracksToScrollAt(y: number): boolean {
        return this.lanes !== undefined && this.lanes.overflows && y >= this.lanes.strip.top;
    }

    /** A flag stands for all the markers on its frame. */
    titleAt(x: number, y: number): string {
        const mark = this.markAt(x, y);
        if (!mark) {
            return this.lanes?.titleAt(x, y) ?? '';
        }
        const others = this.deck.take
            .get()
            ?.passage.marks.filter((m) => m.at === mark.at && m !== mark);
        const loop = mark.loopOf && `${mark.loopOf} loops here`;
        const lines = [mark.label, loop, mark.reason, ...(others ?? []).map(({ label }) => label)];
        return lines.filter(Boolean).join('\n');
    }

    private takePeaks(): void {
        const peaks = this.deck.take.get()?.peaks.get();
        if (peaks) {
            this.peaks = peaks;
            this.isSilent = peaks.values.every((value) => value === 0);
            // Before and after are only comparable at one size.
            this.gain = this.deck.comparison.get() ? this.gain : magnificationOf(peaks.values);
        }
        this.redraw();
    }

    private redraw(): void {
        this.isComplete.set(false);
        if (!this.isDue) {
            this.isDue = true;
            this.drawOnceSounding(4);
        }
    }

    /** Drawing would hold up the first block of a click's sound, so it gives way for a moment. */
    private drawOnceSounding(framesToSpare: number): void {
        requestAnimationFrame(() => {
            if (this.deck.player.isStarting && framesToSpare > 0) {
                this.drawOnceSounding(framesToSpare - 1);
            } else {
                this.isDue = false;
                this.draw();
            }
        });
    }

    private blankStrip(): Strip | undefined {
        const { clientWidth: width, clientHeight: height } = this.canvas;
        const size = {
            width: Math.round(width * devicePixelRatio),
            height: Math.round(height * devicePixelRatio),
        };
        if (size.width !== this.canvas.width || size.height !== this.canvas.height) {
            Object.assign(this.canvas, size);
        }
        // The strips cover all of it, so it needs neither clearing nor blending.
        const pen = this.canvas.getContext('2d', { alpha: false });
        if (!pen || width === 0 || height === 0) {
            return undefined;
        }
        pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
        pen.font = `10.5px ${themed('font')}`;
        pen.textBaseline = 'middle';
        return new Strip(pen, this.deck.viewport.span.get(), width, 0, height);
    }

    private draw(): void {
        this.drawCount++;
        const whole = this.blankStrip();
        const take = this.deck.take.get();
        const sound = this.deck.sound();
        if (!whole || !take || !sound || !this.layout) {
            return;
        }
        const top = rulerHeight + flagsHeight;
        const room = whole.height - top;
        const hasSpectrogram = this.showsSpectrogram.get();
        const usual = room * (hasSpectrogram ? 0.35 : 0.62);
        const mostForLanes = clamp(this.lanesLimit.get() ?? usual, 24, room - leastWaveHeight);
        const lanesHeight = Math.round(Math.min(naturalHeight(this.layout), mostForLanes));
        const spectrogramHeight = hasSpectrogram ? Math.round((room - lanesHeight) * 0.55) : 0;
        const wave = whole.band(top, room - lanesHeight - spectrogramHeight);

        this.isComplete.set(take.peaks.get() !== null);
        this.drawWaveform(wave, take, sound);
        if (hasSpectrogram) {
            this.drawSpectrogram(whole.band(wave.bottom, spectrogramHeight), sound);
        }
        this.lanes = new Lanes(whole.band(whole.height - lanesHeight, lanesHeight), this.layout);
        this.trackList.follow(this.lanes);
        this.lanes.draw(this.trackList.scroller.scrollTop, take.tracks);
        drawRuler(whole.band(0, rulerHeight), take.passage.rate);
        this.wave = wave;
        const flags = whole.band(rulerHeight, flagsHeight);
        // A line through the spectrogram would look like a click, and hide a real one.
        this.flags = drawMarks(flags, wave, take.passage.marks, this.deck.mark.get());
    }

    /** Whether the samples in view are at hand. If not, it fetches them and draws again. */
    private hasSamples(sound: Sound): boolean {
        const view = this.deck.viewport.span.get();
        const span = this.showsSpectrogram.get() ? framesForSpectrogram(view) : framesAround(view);
        if (span[1] - span[0] > mostFramesLoaded) {
            return false;
        }
        if (sound.has(span)) {
            return true;
        }
        const drawCount = this.drawCount;
        const isWanted = (): boolean => drawCount === this.drawCount;
        this.isComplete.set(false);
        sound.load(span, isWanted).then(
            () => isWanted() && this.redraw(),
            // The peaks stay on show, and playing it would tell why there is no more.
            () => undefined,
        );
        return false;
    }

    private drawWaveform(strip: Strip, take: Take, sound: Sound): void {
        const waveform = new Waveform(strip, this.gainFor(strip, take.mix));
        const own = take.peaks.get();
        const isSolo = sound !== take.mix;
        const colour = themed(isSolo ? 'wave-dim' : 'wave');
        waveform.drawBackground();
        if ((!own || strip.framesPerPixel < own.length) && this.hasSamples(take.mix)) {
            waveform.drawSamples(take.mix, colour);
        } else if (this.peaks) {
            waveform.drawPeaks(this.peaks, own ? colour : themed('wave-dim'));
        }
        if (isSolo) {
            this.drawSolo(waveform, strip, take, sound);
        }
        waveform.drawLabels(own && this.isSilent ? `Silent: ${take.passage.silence}` : '');
    }

    /** Over the whole mix. One side of a seam has no peaks, so only a near view shows it. */
    private drawSolo(waveform: Waveform, strip: Strip, take: Take, sound: Sound): void {
        const hasBothSides = this.deck.side.get() === 'both';
        const peaks = hasBothSides ? take.partPeaks.get() : null;
        const wantsSamples = !hasBothSides || strip.framesPerPixel < (peaks?.length ?? 0);
        if (wantsSamples && this.hasSamples(sound)) {
            waveform.drawSamples(sound, themed('solo'));
        } else if (peaks) {
            waveform.drawPeaks(peaks, themed('solo'));
        } else if (hasBothSides) {
            this.isComplete.set(false);
        }
    }

    /** Down at the samples it fits what is in view: a click in a quiet place is a small step. */
    private gainFor(strip: Strip, mix: Sound): number {
        if (strip.framesPerPixel >= 1) {
            return this.gain;
        }
        const span = framesAround(strip.view);
        return Math.min(magnificationOf(mix.read(0, span)), magnificationOf(mix.read(1, span)));
    }

    private drawSpectrogram(strip: Strip, sound: Sound): void {
        this.spectrogramStrip = strip;
        if (strip.view[1] - strip.view[0] > mostFramesLoaded * 0.99) {
            strip.fill('#000');
            const seconds = Math.floor(mostFramesLoaded / sound.rate / 5) * 5;
            strip.text(
                `Zoom in to ${seconds} s or less for the spectrogram`,
                themed('text-dim'),
                8,
            );
            return;
        }
        this.spectrogram.draw(strip, sound);
        if (!this.spectrogram.isCurrent(sound, strip.view) && this.hasSamples(sound)) {
            this.isComplete.set(false);
            this.updateSpectrogramSoon();
        }
    }

    private updateSpectrogram(): void {
        const strip = this.spectrogramStrip;
        const sound = this.deck.sound();
        if (strip?.view === this.deck.viewport.span.get() && sound && this.hasSamples(sound)) {
            this.spectrogram.update(sound, strip.view, strip.width, Math.max(1, strip.height));
            this.redraw();
        }
    }
}
