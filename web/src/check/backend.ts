import type { Check, Finding, Seam } from '../model/check';
import type { Child } from '../ui/dom';
import type { Value } from '../ui/value';

/** What the findings and the matrix need: from the server, or from a report's own data. */
export interface CheckBackend {
    check: Value<Check | null>;
    seamsOf: (matrixId: string) => Promise<Seam[]>;
    hear: (seam: Seam) => void;
    /** What a panel shows until there is a check. */
    placeholder: () => HTMLElement;
}

export interface FindingsBackend extends Omit<CheckBackend, 'seamsOf' | 'hear'> {
    /** At that seam, or where it is best heard. One that lies in no seam leaves nothing on show. */
    showFinding: (finding: Finding | undefined, plays: boolean, seam?: Seam) => void;
    /** Buttons for a finding, which may be one that has gone. */
    actionsFor: (finding: Finding, hasGone: boolean) => Child[];
}
