import {
    type Clip,
    overlaps,
    type Passage,
    type Segment,
    type Span,
    type Track,
} from '../model/passage';
import { compareNames } from '../ui/format';

export interface Placed<T> {
    item: T;
    row: number;
    /** The same name always gets the same one within a take. */
    hue: number;
}

/** One track's clips. Those that overlap are in different rows. */
export interface Lane {
    track: Track;
    clips: Placed<Clip>[];
    rows: number;
}

/** The tracks of one segment, or one track that has no segment. */
export interface LaneGroup {
    title: string;
    hue: number;
    lanes: Lane[];
}

export interface LaneLayout {
    segments: Placed<Segment>[];
    segmentRows: number;
    groups: LaneGroup[];
}

/** A lane, or with none the heading of its group. In pixels from the top of the first. */
export interface Shelf {
    group: LaneGroup;
    lane?: Lane;
    top: number;
    height: number;
}

/** Rows in which nothing overlaps, each new span going to the first that is free. */
class Rows {
    private readonly ends: number[] = [];

    /** Once there are `most`, a span that fits in none goes over the one that ends first. */
    constructor(private readonly most = Infinity) {}

    get count(): number {
        return this.ends.length;
    }

    place([begin, end]: Span): number {
        const { ends } = this;
        let row = ends.findIndex((last) => last <= begin);
        if (row < 0) {
            row = ends.length < this.most ? ends.length : ends.indexOf(Math.min(...ends));
        }
        ends[row] = Math.max(end, ends[row] ?? end);
        return row;
    }
}

const hues = [205, 150, 275, 35, 330, 180, 95, 240, 15];
const mostRowsInLane = 4;
const headingHeight = 16;
const leastLaneHeight = 19;
/** It holds a line of text. */
const leastRowHeight = 13;

export function shade(hue: number, lightness: number): string {
    return `hsl(${hue} 34% ${lightness}%)`;
}

export function layOut({ segments, tracks, clips }: Passage): LaneLayout {
    const names = new Map<string, number>();
    const hueOf = (name: string): number => {
        names.set(name, names.get(name) ?? names.size);
        return hues[(names.get(name) ?? 0) % hues.length] ?? 0;
    };

    const segmentRows = new Rows();
    const placedSegments = segments.map((item) => ({
        item,
        row: segmentRows.place(item.span),
        hue: hueOf(item.name),
    }));

    const groups = new Map<string | number, LaneGroup>();
    const lanes = new Map<number, { lane: Lane; rows: Rows; hue: number }>();
    for (const track of tracks) {
        const title = track.segment || track.name;
        const group = groups.get(track.segment || track.id) ?? {
            title,
            hue: hueOf(title),
            lanes: [],
        };
        const lane = { track, clips: [], rows: 1 };
        group.lanes.push(lane);
        groups.set(track.segment || track.id, group);
        lanes.set(track.id, { lane, rows: new Rows(mostRowsInLane), hue: group.hue });
    }
    for (const item of clips) {
        const found = lanes.get(item.track);
        if (found) {
            const hue = placedSegments[item.segment ?? -1]?.hue ?? found.hue;
            found.lane.clips.push({ item, row: found.rows.place(item.span), hue });
            found.lane.rows = found.rows.count;
        }
    }
    for (const group of groups.values()) {
        group.lanes.sort((a, b) => compareNames(a.track.name, b.track.name));
    }
    return {
        segments: placedSegments,
        segmentRows: segmentRows.count,
        groups: [...groups.values()],
    };
}

/** Without the rows of segments, and the groups, that have nothing in the view. */
export function inSight(layout: LaneLayout, view: Span): LaneLayout {
    const isSeen = ({ item }: Placed<{ span: Span }>): boolean => overlaps(item.span, view);
    const seen = layout.segments.filter(isSeen);
    const used = [...new Set(seen.map(({ row }) => row))].sort((a, b) => a - b);
    return {
        segments: seen.map((placed) => ({ ...placed, row: used.indexOf(placed.row) })),
        segmentRows: used.length,
        groups: layout.groups.filter(({ lanes }) => lanes.some(({ clips }) => clips.some(isSeen))),
    };
}

/** A group of one needs no heading. */
export function shelvesOf(groups: LaneGroup[]): Shelf[] {
    const shelves: Shelf[] = [];
    const add = (group: LaneGroup, height: number, lane?: Lane): void => {
        shelves.push({ group, lane, top: heightOf(shelves), height });
    };
    for (const group of groups) {
        if (group.lanes.length > 1) {
            add(group, headingHeight);
        }
        for (const lane of group.lanes) {
            add(group, Math.max(leastLaneHeight, lane.rows * leastRowHeight), lane);
        }
    }
    return shelves;
}

export function heightOf(shelves: Shelf[]): number {
    const last = shelves.at(-1);
    return last ? last.top + last.height : 0;
}
