// Times are in milliseconds, and levels in dB.

export type Cue = 'entry' | 'exit';

export interface Stem {
    name: string;
    attacks: [at: number, strength: number][];
    /** For each step of the window around a cue. */
    levels: Record<Cue, number[]>;
}

/** A segment's tracks beside its grid. Times are the segment's. */
export interface Stems {
    name: string;
    tempo: number;
    beat: number;
    beatsPerBar: number;
    cues: Record<Cue, number>;
    /** Where each starts. */
    windows: Record<Cue, number>;
    step: number;
    stems: Stem[];
}

/** Momentary loudness in LUFS. A seam that has no sides has only the mix. */
export interface Curves {
    /** Of the first value, from the seam. */
    from: number;
    step: number;
    mix: number[];
    outgoing: number[];
    incoming: number[];
}
