import { get, json } from '../app/api';
import type { Loaded, TakeLoader } from '../app/take_loader';
import type { Finding } from '../model/check';
import { diagnosticOf } from '../model/diagnostic';
import type { Curves } from '../model/evidence';
import { fill, h } from '../ui/dom';
import { sentence } from '../ui/format';
import type { Tab } from '../ui/tabs';
import { Value, watch } from '../ui/value';
import { box, label, Plot, type Sheet, themed, whenInSight } from './plot';

/** On each side of the seam, in milliseconds. */
const reach = 6000;
const depthDecibels = 36;
const margin = { left: 34, right: 10, top: 6, bottom: 18 };

interface Line {
    name: string;
    colour: string;
    width: number;
    curves: Curves;
    levels: number[];
}

function linesOf(before: Curves, after?: Curves): Line[] {
    const line = (
        name: string,
        colour: string,
        width: number,
        curves: Curves,
        levels: number[],
    ): Line => ({ name, colour, width, curves, levels });
    return [
        line('Outgoing', 'mark-transition', 1, before, before.outgoing),
        line('Incoming', 'mark-switch', 1, before, before.incoming),
        line(after ? 'Before' : 'Both', 'text', 2, before, before.mix),
        ...(after ? [line('After', 'clean', 2, after, after.mix)] : []),
    ].filter(({ levels }) => levels.length > 0);
}

function pointsOf({ curves, levels }: Line): [time: number, level: number][] {
    return levels
        .map((level, i): [number, number] => [curves.from + i * curves.step, level])
        .filter(([time]) => Math.abs(time) <= reach);
}

function draw(sheet: Sheet, lines: Line[]): void {
    const { pen, width, height } = sheet;
    const loudest = Math.max(-60, ...lines.flatMap((line) => pointsOf(line).map(([, l]) => l)));
    const top = 6 * Math.ceil((loudest + 1) / 6);
    const [across, down] = [
        width - margin.left - margin.right,
        height - margin.top - margin.bottom,
    ];
    const xOf = (time: number): number => margin.left + (across * (time + reach)) / (2 * reach);
    const yOf = (level: number): number =>
        margin.top + down * Math.min(1, (top - level) / depthDecibels);
    for (let level = top; level >= top - depthDecibels; level -= 6) {
        box(sheet, 'line', margin.left, Math.round(yOf(level)), across, 1);
        label(sheet, String(level).replace('-', '−'), margin.left - 6, yOf(level), 'right');
    }
    for (let time = 2000 - reach; time < reach; time += 2000) {
        box(sheet, time === 0 ? 'text-faint' : 'line', xOf(time), margin.top, 1, down);
        const text = time === 0 ? 'seam' : `${time < 0 ? '−' : '+'}${Math.abs(time) / 1000} s`;
        label(sheet, text, xOf(time), height - 7, 'center');
    }
    for (const line of lines) {
        pen.beginPath();
        pointsOf(line).forEach(([time, level]) => pen.lineTo(xOf(time), yOf(level)));
        pen.strokeStyle = themed(line.colour);
        pen.lineWidth = line.width;
        pen.stroke();
    }
}

function describe(line: Line): string {
    const levels = pointsOf(line).map(([, level]) => level);
    return `${line.name}: from ${Math.min(...levels)} to ${Math.max(...levels)} LUFS`;
}

/** How loud each side is through the seam on show, and the mix before and after its cure. */
export function loudnessCurveTab(chosen: Value<Finding | undefined>, loader: TakeLoader): Tab {
    const plot = new Plot();
    const legend = h('div', 'bar legend');
    const panel = h('div', 'column', legend, plot.element);
    const known = new WeakMap<Loaded, Promise<Curves>>();
    const curvesOf = (loaded: Loaded): Promise<Curves> => {
        const curves = known.get(loaded) ?? json<Curves>(get('loudness', { take: loaded.number }));
        known.set(loaded, curves);
        return curves;
    };
    const update = async (): Promise<void> => {
        const versions = loader.versions.get();
        try {
            const [before, after] = await Promise.all(versions.map(curvesOf));
            const lines = before ? linesOf(before, after) : [];
            if (versions === loader.versions.get()) {
                const keys = lines.map(({ name, colour }) =>
                    h('span', { class: 'key', style: `color:var(--${colour})` }, name),
                );
                fill(legend, h('span', 'dim grow', 'Momentary loudness, in LUFS'), ...keys);
                plot.show(lines.map(describe).join('. '), (sheet) => draw(sheet, lines));
            }
        } catch (thrown) {
            if (versions === loader.versions.get()) {
                fill(legend, h('span', 'dim', sentence(diagnosticOf(thrown).message)));
                plot.show('');
            }
        }
    };
    loader.versions.onChange(whenInSight(panel, () => void update()));
    const isOffered = new Value(false);
    watch([chosen], () => isOffered.set(Boolean(chosen.get()?.example)));
    return { name: 'Loudness curve', panel, isOffered };
}
