import type { Diagnostic } from './diagnostic';

/** Worst first. */
export const verdicts = ['error', 'warning', 'note', 'not-judged', 'accepted', 'clean'] as const;
export type Verdict = (typeof verdicts)[number];
export type VerdictCounts = Partial<Record<Verdict, number>>;

export interface Axis {
    id: number;
    name: string;
}

export interface Seam {
    id: string;
    title: string;
    /** Where the source is left: "bar 3". Its title ends with this. */
    place: string;
    variant: string;
    rule: string;
    from: Axis;
    to: Axis;
    verdict: Verdict;
    remarks: string[];
    /** In a matrix: it is the one that a click on its cell plays. */
    isWorstOfCell?: boolean;
}

export interface Finding extends Diagnostic {
    id: string;
    rule: string;
    measurement: string;
    /** What to change, and what that is now. Both may be empty. */
    property: string;
    value: string;
    cureVerified: boolean;
    /** A line for each value that its cure changes. */
    changes: string[];
    /** Why Segue cannot be asked to make its cure. Empty if it can. */
    advice: string;
    /** Its edits can be written, although they may not have passed their trial. */
    canBeForced: boolean;
    canBeAccepted: boolean;
    hasCureToHear: boolean;
    isInSegment: boolean;
    /** The id of the seam at which it is best heard. Empty if it lies in none. */
    example: string;
    command: string;
    /** A line for each of its parts, such as each missing file. */
    details: string[];
    accepted: boolean;
    seamCount: number;
    /** The worst of them, worst first. */
    seams: Seam[];
}

export interface MatrixSummary {
    id: string;
    owner: string;
    topic: 'transitions' | 'steps' | 'stingers' | 'clips' | 'sounds';
    counts: VerdictCounts;
}

export interface LoudnessRow {
    /** Both are paths. */
    parent: string;
    object: string;
    lufs: number;
    /** These two are in dB. */
    volume: number;
    fromSiblings: number | null;
}

export interface Check {
    source: string;
    judged: number;
    notJudged: number;
    sampled: string[];
    unplayed: string[];
    notRendered: Diagnostic[];
    loudness: LoudnessRow[];
    /** Entries of the baseline that no finding matches. A report has none. */
    staleEntries?: Diagnostic[];
    /** From reading the source. A report has none. */
    diagnostics?: Diagnostic[];
    /** It is under way, or was stopped. */
    isPartial?: boolean;
    /** Ids of errors and warnings, against the check before. `unheard` went with their music. */
    changes?: { mended: string[]; unheard: string[]; appeared: string[] };
    /** Why findings were accepted, by id. */
    reasons?: Record<string, string>;
    findings: Finding[];
    matrices: MatrixSummary[];
}

export function worstOf(counts: VerdictCounts): Verdict {
    return verdicts.find((verdict) => counts[verdict]) ?? 'clean';
}

export function totalOf(counts: VerdictCounts): number {
    return Object.values(counts).reduce((sum, count) => sum + count, 0);
}

export function countVerdicts(list: Verdict[]): VerdictCounts {
    const counts: VerdictCounts = {};
    for (const verdict of list) {
        counts[verdict] = (counts[verdict] ?? 0) + 1;
    }
    return counts;
}

export function verdictOf(finding: Finding): Verdict {
    return finding.accepted ? 'accepted' : finding.severity;
}

export function needsWork(finding: Finding): boolean {
    return !finding.accepted && finding.severity !== 'note';
}
