import type { Sound } from '../audio/sound';
import { clamp, type Span } from '../model/passage';
import { attempt } from '../ui/notices';
import { Value, watch } from '../ui/value';
import { Strip, themed } from '../viewer/strip';
import { framesAround, magnificationOf, Waveform } from '../viewer/waveform';
import { type Audition, widestSeconds } from './audition';
import type { LoopEditor } from './editor';
import { Surface } from './surface';

interface Lane {
    title: string;
    sound: Sound | null;
    centre: number;
    /** The side of the centre that is outside the loop. */
    outside?: -1 | 1;
}

const titleHeight = 20;
const narrowestSeconds = 0.001;

function lengthText(seconds: number): string {
    return seconds < 1
        ? `${Number((seconds * 1000).toPrecision(2))} ms`
        : `${Number(seconds.toPrecision(2))} s`;
}

/** The recording around each of the two points, one above the other, and what they make. */
export class JoinPicture {
    /** On each side of the join. */
    readonly seconds = new Value(1);
    private readonly surface = new Surface('The join', 'loop-join', (pen, width, height) =>
        this.draw(new Strip(pen, [0, 1], width, 0, height)),
    );

    constructor(
        private readonly editor: LoopEditor,
        private readonly audition: Audition,
    ) {
        watch([editor.points, editor.plan, this.seconds], () => attempt(this.load()));
        this.surface.follow(audition.player, (frame) => {
            const [from, to] = this.around(audition.join());
            return (frame - from) / (to - from);
        });
        this.element.addEventListener('wheel', (event) => {
            event.preventDefault();
            this.zoom(Math.exp(-clamp(event.deltaY, -200, 200) / 300));
        });
    }

    get element(): HTMLElement {
        return this.surface.element;
    }

    zoom(factor: number): void {
        this.seconds.set(clamp(this.seconds.get() / factor, narrowestSeconds, widestSeconds));
    }

    private around(centre: number): Span {
        const reach = Math.max(
            8,
            Math.round(this.seconds.get() * (this.editor.recorded?.rate ?? 0)),
        );
        // The join lies between the last frame of one pass and the first of the next.
        return [centre - 0.5 - reach, centre - 0.5 + reach];
    }

    private lanes(): Lane[] {
        const { recorded, looped, points, plan } = this.editor;
        const now = points.get();
        if (!now) {
            return [];
        }
        return [
            { title: 'Around the end', sound: recorded, centre: now.end, outside: 1 },
            { title: 'Around the beginning', sound: recorded, centre: now.begin, outside: -1 },
            {
                title: 'The join in the new file',
                sound: plan.get() && looped,
                centre: this.audition.join(),
            },
        ];
    }

    private async load(): Promise<void> {
        this.surface.redraw();
        const { points } = this.editor;
        const wanted = points.get();
        for (const { sound, centre } of this.lanes()) {
            await sound?.load(framesAround(this.around(centre)), () => points.get() === wanted);
            this.surface.redraw();
        }
    }

    private draw(all: Strip): void {
        const lanes = this.lanes();
        // One size for all, so that they can be compared.
        const gain = Math.min(
            ...lanes.slice(0, 2).flatMap(({ sound, centre }) =>
                ([0, 1] as const).map((channel) => {
                    const samples = sound?.read(channel, framesAround(this.around(centre)));
                    return samples?.some((x) => x !== 0) ? magnificationOf(samples) : 256;
                }),
            ),
        );
        const height = Math.floor(all.height / 3);
        lanes.forEach((lane, index) => {
            const strip = new Strip(
                all.pen,
                this.around(lane.centre),
                all.width,
                index * height,
                height,
            );
            this.drawTitle(strip.band(strip.top, titleHeight), lane.title, index === 0 ? gain : 0);
            this.drawLane(strip.band(strip.top + titleHeight, height - titleHeight), lane, gain);
        });
    }

    /** The first one also gives the scales, and has a `gain`. */
    private drawTitle(strip: Strip, title: string, gain: number): void {
        strip.fill(themed('page'));
        strip.text(title, themed('text'), 12);
        if (gain > 0) {
            const larger = gain > 1 ? `, drawn ${Math.round(20 * Math.log10(gain))} dB larger` : '';
            const scale = `${lengthText(this.seconds.get())} on each side${larger}`;
            strip.text(
                scale,
                themed('text-dim'),
                strip.width - strip.pen.measureText(scale).width - 12,
            );
        }
    }

    private drawLane(strip: Strip, { sound, centre, outside }: Lane, gain: number): void {
        const waveform = new Waveform(strip, gain);
        const [from, to] = strip.view;
        const join = centre - 0.5;
        waveform.drawBackground();
        const beat = this.editor.beat() ?? Infinity;
        if (beat / strip.framesPerPixel > 12) {
            for (let offset = beat; join + offset < to; offset += beat) {
                strip.line(themed('line'), join - offset);
                strip.line(themed('line'), join + offset);
            }
        }
        if (sound) {
            waveform.drawSamples(sound, themed('wave'));
        }
        if (outside) {
            strip.fill(themed('well'), outside > 0 ? [join, to] : [from, join], 0.6);
        }
        strip.line(themed('mark-loop'), join);
    }
}
