import { type Mark, partsOf, rankOf } from '../model/passage';
import { formatTime } from '../ui/format';
import { pathOfIcon } from '../ui/icons';
import { colourOfMark, type Strip, themed } from './strip';

const fractions = [1e-5, 1e-4, 1e-3, 1e-2, 0.1].flatMap((unit) => [unit, 2 * unit, 5 * unit]);
const stepsInSeconds = [...fractions, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 7200];

export function drawRuler(strip: Strip, rate: number): void {
    strip.fill(themed('surface'));
    const least = (96 * strip.framesPerPixel) / rate;
    const step = stepsInSeconds.find((seconds) => seconds >= least) ?? 36000;
    const decimals = Math.max(0, Math.ceil(-Math.log10(step) - 1e-9));
    const ticks = strip.band(strip.bottom - 6, 6);
    for (let i = Math.floor(strip.view[0] / rate / step); i * step * rate < strip.view[1]; i++) {
        const frame = i * step * rate;
        ticks.line(themed('line-strong'), frame);
        strip.text(formatTime(i * step, decimals), themed('text-dim'), strip.xOf(frame) + 4);
    }
}

/** Those in sight, with one for each pixel: the selected one, else the most telling. */
function marksToDraw(strip: Strip, marks: Mark[], selected: Mark | null): Mark[] {
    const rank = (mark: Mark): number => (mark === selected ? Infinity : rankOf(mark));
    const byPixel = new Map<number, Mark>();
    for (const mark of marks) {
        const x = Math.round(strip.xOf(mark.at));
        const rival = byPixel.get(x);
        if (x >= 0 && x <= strip.width && (!rival || rank(mark) > rank(rival))) {
            byPixel.set(x, mark);
        }
    }
    return [...byPixel.values()];
}

/** A marker as it was drawn: its line is at `x`, and its label runs from `left` to `right`. */
export interface Flag {
    mark: Mark;
    x: number;
    left: number;
    right: number;
}

const loopSignWidth = 14;

function signWidthOf(mark: Mark): number {
    return mark.loopOf ? loopSignWidth : 0;
}

/** Returns the width that it took. */
function drawLabel(flags: Strip, mark: Mark, colour: string, x: number, room: number): number {
    const { pen } = flags;
    const sign = room >= signWidthOf(mark) - 6 ? signWidthOf(mark) : 0;
    if (sign > 0) {
        pen.save();
        pen.translate(x - 2, flags.top + 3);
        pen.scale(0.8, 0.8);
        pen.lineWidth = 1.5;
        pen.strokeStyle = colour;
        pen.stroke(pathOfIcon('loop'));
        pen.restore();
    }
    // Its colour tells its kind, so that is the first thing to go.
    const text = pen.measureText(mark.label).width <= room - sign ? mark.label : partsOf(mark)[1];
    return sign + flags.text(text, colour, x + sign, room - sign);
}

/** The selected one lies over the others, on whichever side of its line it has room. */
function flagOfSelected(flags: Strip, mark: Mark): Flag {
    const x = flags.xOf(mark.at);
    const width = flags.pen.measureText(mark.label).width + signWidthOf(mark) + 10;
    const left = Math.round(x + width > flags.width ? Math.max(0, x - width + 1) : x);
    return { mark, x, left, right: left + width };
}

/** The labels go in `flags`, and a line for each through `below`. The topmost flag comes first. */
export function drawMarks(
    flags: Strip,
    below: Strip,
    marks: Mark[],
    selected: Mark | null,
): Flag[] {
    flags.fill(themed('surface'));
    const shown = marksToDraw(flags, marks, selected);
    const isCrowded = shown.length > flags.width / 24;
    const top = selected && shown.includes(selected) ? flagOfSelected(flags, selected) : undefined;
    const drawn = shown.map((mark, index): Flag => {
        const x = flags.xOf(mark.at);
        const next = shown[index + 1];
        const room = (next ? flags.xOf(next.at) : flags.width) - x - 9;
        const colour = colourOfMark(mark);
        flags.line(colour, mark.at);
        below.line(colour, mark.at, isCrowded ? 0.12 : mark.isSeam ? 0.5 : 0.25);
        const isCovered = top && x >= top.left - 0.5 && x < top.right;
        const width = isCovered ? 0 : drawLabel(flags, mark, colour, x + 5, room);
        return { mark, x, left: x, right: x + 5 + width };
    });
    if (!top) {
        return drawn;
    }
    below.line(colourOfMark(top.mark), top.mark.at);
    flags.pen.fillRect(top.left, flags.top + 1, top.right - top.left, flags.height - 1);
    drawLabel(flags, top.mark, themed('well'), top.left + 5, flags.width);
    return [top, ...drawn];
}

/** The flag whose label is at `x`, if labels count, or else whose line is. */
export function flagAt(flags: Flag[], x: number, labelsCount: boolean): Flag | undefined {
    const distance = (flag: Flag): number => Math.abs(flag.x - x);
    // A line's own label starts further on, so the start of a label goes to the nearest line.
    const label = flags.find(
        (flag, i) => labelsCount && x >= flag.left + (i > 0 ? 4 : 0) && x < flag.right,
    );
    const lines = flags.filter((flag) => distance(flag) <= 4);
    return label ?? lines.sort((a, b) => distance(a) - distance(b))[0];
}
