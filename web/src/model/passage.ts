import type { Diagnostic } from './diagnostic';

/** Frames of the timeline, from the first to just past the last. */
export type Span = readonly [begin: number, end: number];

export interface Mark {
    at: number;
    /** "Entry: Explore-Theme". */
    label: string;
    reason: string;
    isSeam: boolean;
    hasSides: boolean;
    /** The playlist that comes round here, or empty. */
    loopOf: string;
}

export interface Fade {
    span: Span;
    /** At even steps, both ends included. */
    gains: number[];
}

export interface Segment {
    name: string;
    role: 'music' | 'transition' | 'stinger';
    cues: Span;
    /** From sync point to sync point. The rest of `span` is pre-entry and post-exit. */
    active: Span;
    span: Span;
    fades: Fade[];
    /** In frames. */
    beat: number;
    beatsPerBar: number;
}

/** A music track, a scene's layer, a MIDI instrument or a sound. */
export interface Track {
    id: number;
    name: string;
    /** The name of a music track's segment, or empty. */
    segment: string;
}

export interface Clip {
    name: string;
    /** The name and the id of its track. */
    owner: string;
    track: number;
    /** In `Passage.segments`. */
    segment: number | null;
    span: Span;
    fades: Fade[];
    /** Why it makes no sound. */
    problem: '' | 'missing' | 'unreadable' | 'not rendered';
}

export interface Passage {
    title: string;
    rate: number;
    span: Span;
    marks: Mark[];
    /** In `marks`: the seam that it was made for. */
    focus: number | null;
    segments: Segment[];
    tracks: Track[];
    clips: Clip[];
    /** The reason, if its mix turns out to be silent. */
    silence: string;
    diagnostics: Diagnostic[];
    /** For a seam: the command line that renders it. */
    command?: string;
}

/** A join that a take could have had. */
export interface Join {
    key: number[];
    title: string;
    container: string;
    kind: string;
}

export function overlaps(a: Span, b: Span): boolean {
    return a[0] < b[1] && b[0] < a[1];
}

export function clamp(value: number, low: number, high: number): number {
    return Math.max(low, Math.min(high, value));
}

export function clampSpan(span: Span, bounds: Span): Span {
    return [clamp(span[0], ...bounds), clamp(span[1], ...bounds)];
}

/** "Entry" and "Explore-Theme". */
export function partsOf(mark: Mark): [kind: string, detail: string] {
    const colon = mark.label.indexOf(': ');
    return [mark.label.slice(0, colon), mark.label.slice(colon + 2)];
}

/** Of marks in one place, that with the highest stands for them all. */
export function rankOf(mark: Mark): number {
    return mark.isSeam ? 1 + Number(partsOf(mark)[0] === 'Transition' || mark.loopOf !== '') : 0;
}

/** The next seam after or before a frame. */
export function seamFrom(marks: Mark[], frame: number, direction: 1 | -1): Mark | undefined {
    const beyond = marks.filter((mark) => mark.isSeam && (mark.at - frame) * direction > 0);
    const nearest = beyond.at(direction > 0 ? 0 : -1);
    return beyond.filter(({ at }) => at === nearest?.at).sort((a, b) => rankOf(b) - rankOf(a))[0];
}

/** The mark that stands for `mark` in another passage of the same thing. */
export function counterpart(marks: Mark[], mark: Mark): Mark | undefined {
    const distance = (other: Mark): number => Math.abs(other.at - mark.at);
    return marks
        .filter((other) => other.label === mark.label)
        .sort((a, b) => distance(a) - distance(b))[0];
}

/** The gain of all the fades together. */
export function gainAt(fades: Fade[], frame: number): number {
    let gain = 1;
    for (const { span, gains } of fades) {
        const share = frame >= span[1] ? 1 : Math.max(0, (frame - span[0]) / (span[1] - span[0]));
        const position = share * (gains.length - 1);
        const below = gains[Math.floor(position)] ?? 1;
        gain *= below + ((gains[Math.ceil(position)] ?? 1) - below) * (position % 1);
    }
    return gain;
}
