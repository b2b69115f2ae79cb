export type Join = 'cut' | 'mend' | 'crossfade' | 'fold';

/** A loop in the frames of its recording. The keys are the options of `segue loop`. */
export interface Points {
    begin: number;
    end: number;
    'intro-from': number | null;
    'no-intro': boolean;
    join: Join;
    /** As typed. Empty is the usual length. */
    'join-length': string;
    tempo: number | null;
    'beats-per-bar': number;
}

export type Edge = 'begin' | 'end';

export interface Candidate {
    points: Points;
    confidence: number;
    bars: string;
    method: string;
}

export interface Recording {
    rate: number;
    length: number;
    blockLength: number;
    /** The lowest and the highest sample of each of its equal parts. */
    peaks: number[];
}

export interface ExportPlan {
    bars: string;
    /** In dB. */
    gain: number;
    command: string;
    /** A file that Segue did not write. */
    replaces: string | null;
}

export function wholeOf(recording: Recording): Points {
    return {
        begin: 0,
        end: recording.length,
        'intro-from': null,
        'no-intro': false,
        join: 'cut',
        'join-length': '',
        tempo: null,
        'beats-per-bar': 4,
    };
}

export function areSame(a: Points, b: Points): boolean {
    return (Object.keys(a) as (keyof Points)[]).every((key) => a[key] === b[key]);
}

/** The frame of the recording at which the new file starts. */
export function firstOf(points: Points): number {
    return points['no-intro'] ? points.begin : (points['intro-from'] ?? 0);
}

/** The frame of the recording that is heard at a frame of the new file, played round and round. */
export function recordedAt(points: Points, played: number): number {
    const at = firstOf(points) + played;
    const length = points.end - points.begin;
    return at < points.end ? at : points.begin + ((at - points.end) % length);
}

/** Where the end meets the start, with at least `lead` frames of the steady loop ahead of it. */
export function joinAfter(points: Points, lead: number): number {
    const length = Math.max(1, points.end - points.begin);
    return points.end - firstOf(points) + length * Math.ceil(lead / length);
}

export function framesPerBeat(points: Points, rate: number): number | null {
    return points.tempo === null ? null : (60 * rate) / points.tempo;
}

/** The frames by which an edge moves, so that the rounding of many steps does not add up. */
export function stepOfBeats(points: Points, edge: Edge, beats: number, beat: number): number {
    const sign = edge === 'end' ? 1 : -1;
    const now = Math.round((points.end - points.begin) / beat);
    return sign * (Math.round((now + sign * beats) * beat) - Math.round(now * beat));
}

/** With `together`, the other edge moves too, which keeps the length. */
export function moved(points: Points, edge: Edge, frames: number, together: boolean): Points {
    const begin = points.begin + (together || edge === 'begin' ? frames : 0);
    const end = points.end + (together || edge === 'end' ? frames : 0);
    const from = points['intro-from'];
    return { ...points, begin, end, 'intro-from': from === null || from > begin ? null : from };
}
