import { diagnostic, diagnosticOf } from '../model/diagnostic';
import { clamp, clampSpan, type Span } from '../model/passage';
import { notify } from '../ui/notices';
import { Value } from '../ui/value';
import { Run } from './run';
import type { Sound } from './sound';

/** Plays one sound at a time, sample for sample. */
export class Player {
    readonly isPlaying = new Value(false);
    /** One for each rate: the browser would resample each block by itself, and click between. */
    private readonly contexts = new Map<number, AudioContext>();
    private run: Run | null = null;
    private span: Span = [0, 0];
    /** What to add to the frames of `run`, which may still be playing the sound before. */
    private shift = 0;
    /** Counts the orders, so that one that is still loading can tell that another has come. */
    private order = 0;

    constructor(private readonly onEnd: () => void) {}

    /** Whether it is still waiting for the first of what it is to play. */
    get isStarting(): boolean {
        return this.isPlaying.get() && !this.run;
    }

    /** Opening the sound card takes a while, so it is best done ahead of the first click. */
    prepare(rate: number): AudioContext {
        const context = this.contexts.get(rate) ?? new AudioContext({ sampleRate: rate });
        this.contexts.set(rate, context);
        void context.resume();
        return context;
    }

    play(sound: Sound, span: Span): void {
        this.run?.stop();
        this.run = null;
        this.span = span;
        this.isPlaying.set(true);
        this.continueWith(sound);
    }

    /** Goes on with another sound and with no gap, from the same frame or `shift` frames later. */
    continueWith(sound: Sound, shift = 0): void {
        if (this.isPlaying.get()) {
            this.span = [this.span[0] + shift, this.span[1] + shift];
            this.shift += shift;
            const order = ++this.order;
            this.perform(sound, order).catch((thrown: unknown) => {
                if (order === this.order) {
                    this.stop();
                    notify(diagnosticOf(thrown));
                }
            });
        }
    }

    stop(): void {
        this.order++;
        this.run?.stop();
        this.run = null;
        this.isPlaying.set(false);
    }

    /** The frame that is being heard. */
    position(): number {
        if (!this.run) {
            return this.span[0];
        }
        const { currentTime, sampleRate, baseLatency } = this.run.context;
        const clock = Math.round((currentTime - baseLatency) * sampleRate);
        return clamp(
            this.run.frameAt(clock) + this.shift,
            this.span[0],
            this.run.span[1] + this.shift,
        );
    }

    private async perform(sound: Sound, order: number): Promise<void> {
        const context = this.prepare(sound.rate);
        // Firefox tells no latency, and its clock lags, so a start that came late would go unseen.
        const leastHeadStart = context.baseLatency > 0 ? 0.015 : 0.1;
        for (let headStart = leastHeadStart; order === this.order; headStart *= 2) {
            const near = this.position();
            await sound.load([near, near + sound.rate / 4]);
            if (order !== this.order) {
                return;
            }
            const run = this.startRun(context, sound, headStart);
            const lateFrom = await run.feed();
            if (order !== this.order) {
                return;
            }
            if (lateFrom === null) {
                this.stop();
                this.onEnd();
                return;
            }
            run.stop();
            this.run = null;
            this.span = [lateFrom, this.span[1]];
            if (lateFrom > run.span[0]) {
                notify(diagnostic('warning', 'playback fell behind: that gap is not in the music'));
            }
        }
    }

    private startRun(context: AudioContext, sound: Sound, headStart: number): Run {
        const start = Math.ceil((context.currentTime + headStart) * sound.rate);
        const from = Math.max(this.span[0], this.run ? this.run.frameAt(start) + this.shift : 0);
        this.shift = 0;
        this.run?.stop(start);
        this.run = new Run(context, sound, clampSpan([from, this.span[1]], sound.span), start);
        return this.run;
    }
}
