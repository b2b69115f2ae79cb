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
    cureVerified: boolean;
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

export interface Check {
    source: string;
    judged: number;
    notJudged: number;
    sampled: string[];
    notRendered: Diagnostic[];
    /** Entries of the baseline that no finding matches. A report has none. */
    staleEntries?: Diagnostic[];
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
