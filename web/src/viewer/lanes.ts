import {
    clamp,
    clampSpan,
    type Clip,
    type Fade,
    gainAt,
    overlaps,
    type Segment,
    type Span,
} from '../model/passage';
import { isHeard, type TrackChoice } from '../model/tracks';
import { baseName } from '../ui/format';
import {
    heightOf,
    inSight,
    type Lane,
    type LaneLayout,
    type Placed,
    shade,
    type Shelf,
    shelvesOf,
} from './lane_layout';
import { type Strip, themed } from './strip';

const segmentRowHeight = 24;
const leastSegmentRowHeight = 15;
const leastNamedWidth = 80;
/** Above and below the segments. */
const padding = 3;

function heightOfSegments(rows: number, rowHeight: number): number {
    return rows * rowHeight + (rows > 0 ? 2 : 1) * padding;
}

export function naturalHeight({ segmentRows, groups }: LaneLayout): number {
    return heightOfSegments(segmentRows, segmentRowHeight) + heightOf(shelvesOf(groups));
}

/** Darkens what the fades take away, under a line that follows their gain. */
function drawFades(row: Strip, span: Span, fades: Fade[]): void {
    const { pen } = row;
    const [from, to] = clampSpan(span, row.view);
    if (fades.length === 0 || to - from < 4 * row.framesPerPixel) {
        return;
    }
    const corners = fades.flatMap(({ span: [begin, end], gains }) =>
        gains.map((_, step) => begin + ((end - begin) * step) / (gains.length - 1)),
    );
    const frames = [from, ...corners.filter((at) => at > from && at < to), to];
    const [edge, shadow] = [new Path2D(), new Path2D()];
    let wasFull = true;
    for (const frame of frames.sort((a, b) => a - b)) {
        const gain = Math.min(1, gainAt(fades, frame));
        const point = [row.xOf(frame), row.bottom - gain * row.height] as const;
        edge[wasFull && gain === 1 ? 'moveTo' : 'lineTo'](...point);
        shadow.lineTo(...point);
        wasFull = gain === 1;
    }
    shadow.lineTo(row.xOf(to), row.top);
    shadow.lineTo(row.xOf(from), row.top);
    pen.fillStyle = '#00000090';
    pen.fill(shadow);
    if (row.height >= 8) {
        pen.strokeStyle = '#ffffff80';
        pen.stroke(edge);
    }
}

function drawBars(row: Strip, { cues, active, beat, beatsPerBar }: Segment): void {
    const beatWidth = beat / row.framesPerPixel;
    const step = beatWidth >= 8 ? 1 : beatsPerBar;
    if (beatWidth * step < 6) {
        return;
    }
    const [from, to] = clampSpan(active, row.view);
    const first = Math.ceil((from - cues[0]) / beat / step - 1e-6) * step;
    const isTall = row.height >= 20;
    // In a narrow row they stay below the name.
    const [barHeight, beatHeight] = isTall ? [8, 3] : [3, 1];
    for (let count = first; cues[0] + count * beat < to - 1; count += step) {
        const frame = cues[0] + count * beat;
        const isBar = count % beatsPerBar === 0;
        const height = isBar ? barHeight : beatHeight;
        row.band(row.bottom - height, height).line('#fff', frame, isBar ? 0.55 : 0.3);
        if (isBar && beatWidth * beatsPerBar >= 36 && isTall) {
            row.pen.save();
            row.pen.font = `8px ${themed('font')}`;
            const number = String(count / beatsPerBar + 1);
            row.band(row.bottom - 9, 9).text(number, '#ffffffb0', row.xOf(frame) + 3);
            row.pen.restore();
        }
    }
}

function drawName(row: Strip, span: Span, name: string, colour: string): void {
    const [from, to] = clampSpan(span, row.view);
    if (row.height >= 9) {
        row.text(name, colour, row.xOf(from) + 5, row.xOf(to) - row.xOf(from) - 8);
    }
}

function drawSegment(row: Strip, { item, hue }: Placed<Segment>): void {
    const active = clampSpan(item.active, item.span);
    const names = row.band(row.top, Math.min(row.height, 15));
    row.fill(shade(hue, 19), item.span);
    row.fill(shade(hue, 35), active);
    drawFades(row, item.span, item.fades);
    drawBars(row, item);
    row.line(shade(hue, 70), active[0]);
    drawName(names, active, titleOfSegment(item), '#fff');
    const ends: [Span, string][] = [
        [[item.span[0], active[0]], 'pre-entry'],
        [[active[1], item.span[1]], tailName(item)],
    ];
    for (const [span, name] of ends) {
        if (span[1] - span[0] > (row.pen.measureText(name).width + 8) * row.framesPerPixel) {
            drawName(names, span, name, shade(hue, 68));
        }
    }
}

function drawClip(row: Strip, { item, hue }: Placed<Clip>): void {
    row.fill(item.problem ? themed('error') : shade(hue, 25), item.span, item.problem ? 0.2 : 1);
    drawFades(row, item.span, item.fades);
    row.line(shade(hue, 52), item.span[0]);
    // The lane has its track's name, and a few letters of the file's would add nothing.
    const [from, to] = clampSpan(item.span, row.view);
    if (to - from > leastNamedWidth * row.framesPerPixel) {
        drawName(
            row,
            item.span,
            titleOfClip(item),
            item.problem ? themed('error') : shade(hue, 80),
        );
    }
}

function titleOfSegment({ name, role }: Segment): string {
    return role === 'music' ? name : `${name} (${role})`;
}

function tailName({ active, cues }: Segment): string {
    return active[1] < cues[1] ? 'fade-out' : 'post-exit';
}

function titleOfClip({ name, problem }: Clip): string {
    return baseName(name) + (problem && ` (${problem})`);
}

/** Which segments and clips sound when. The segments stay on top, and the tracks scroll. */
export class Lanes {
    readonly shelves: Shelf[];
    /** The part of the strip that the tracks have. */
    readonly tracks: Strip;
    private readonly segments: Placed<Segment>[];
    private readonly segmentHeight: number;
    private scrolled = 0;

    constructor(
        readonly strip: Strip,
        whole: LaneLayout,
    ) {
        const layout = naturalHeight(whole) <= strip.height ? whole : inSight(whole, strip.view);
        this.shelves = shelvesOf(layout.groups);
        this.segments = layout.segments.filter(({ item }) => overlaps(item.span, strip.view));
        const rows = Math.max(1, layout.segmentRows);
        const room = Math.max(
            strip.height * 0.3,
            strip.height - heightOf(this.shelves) - 2 * padding,
        );
        const least = Math.min(leastSegmentRowHeight, (strip.height * 0.6) / rows);
        this.segmentHeight = Math.floor(clamp(room / rows, least, segmentRowHeight));
        const above = heightOfSegments(layout.segmentRows, this.segmentHeight);
        this.tracks = strip.band(strip.top + above, strip.height - above);
    }

    get overflows(): boolean {
        return heightOf(this.shelves) > this.tracks.height;
    }

    draw(scrolled: number, choice: TrackChoice): void {
        const { pen, width, top, height } = this.tracks;
        this.scrolled = Math.round(scrolled);
        this.strip.fill(themed('page'));
        for (const segment of this.segments) {
            drawSegment(this.segmentRow(segment.row), segment);
        }
        pen.save();
        pen.beginPath();
        pen.rect(0, top, width, height);
        pen.clip();
        for (const shelf of this.shelves) {
            if (
                shelf.lane &&
                overlaps([shelf.top, shelf.top + shelf.height], [scrolled, scrolled + height])
            ) {
                this.drawLane(shelf, shelf.lane, isHeard(choice, shelf.lane.track));
            }
        }
        pen.restore();
        if (this.overflows) {
            const share = height / heightOf(this.shelves);
            this.strip.band(top - 1, 1).fill(themed('line-strong'));
            pen.fillStyle = themed('text-faint');
            pen.fillRect(width - 4, top + scrolled * share, 3, Math.max(6, height * share));
        }
    }

    /** For a tooltip. */
    titleAt(x: number, y: number): string | undefined {
        const frame = this.strip.frameAt(x);
        const isHit = (row: Strip, span: Span): boolean =>
            y >= row.top && y <= row.bottom && frame >= span[0] && frame < span[1];
        if (y < this.tracks.top) {
            const segment = this.segments.find((s) => isHit(this.segmentRow(s.row), s.item.span));
            return segment && titleOfSegment(segment.item);
        }
        const down = y - this.tracks.top + this.scrolled;
        const shelf = this.shelves.find(({ top, height }) => down < top + height);
        const clip = shelf?.lane?.clips.find((c) => isHit(this.clipRow(shelf, c.row), c.item.span));
        return clip && titleOfClip(clip.item);
    }

    private drawLane(shelf: Shelf, lane: Lane, isAudible: boolean): void {
        const band = this.strip.band(this.tracks.top + shelf.top - this.scrolled, shelf.height - 1);
        band.fill(themed('well'));
        // Far out there are many clips to a pixel, and one of them is enough.
        const drawnUpTo: number[] = [];
        for (const clip of lane.clips) {
            const { span } = clip.item;
            if (overlaps(span, band.view) && span[1] >= (drawnUpTo[clip.row] ?? 0)) {
                drawnUpTo[clip.row] = span[1] + band.framesPerPixel;
                drawClip(this.clipRow(shelf, clip.row), clip);
            }
        }
        if (!isAudible) {
            band.fill(themed('well'), band.view, 0.72);
        }
    }

    private segmentRow(row: number): Strip {
        const top = this.strip.top + padding + row * this.segmentHeight;
        return this.strip.band(top, Math.max(1, this.segmentHeight - 1));
    }

    private clipRow(shelf: Shelf, row: number): Strip {
        const height = shelf.height / (shelf.lane?.rows ?? 1);
        return this.strip.band(
            this.tracks.top + shelf.top - this.scrolled + row * height,
            height - 1,
        );
    }
}
