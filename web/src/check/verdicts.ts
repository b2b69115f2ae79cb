import { type Check, countVerdicts, type Seam, type Verdict, verdictOf } from '../model/check';
import { clipped, clippedInside, h } from '../ui/dom';
import { counted } from '../ui/format';
import { icon } from '../ui/icons';
import { List } from '../ui/list';

export function wordFor(verdict: Verdict): string {
    return verdict.replace('-', ' ');
}

/** Its icon and some words, so that colour is never the only sign. */
export function verdictTag(verdict: Verdict, text = wordFor(verdict)): HTMLElement {
    return h('span', { class: `tag ${verdict}`, title: wordFor(verdict) }, icon(verdict), text);
}

/** "2 errors, 1 warning, 412 seams judged". */
export function checkSummary(check: Check): HTMLElement {
    const counts = countVerdicts(check.findings.map(verdictOf));
    const tags = (['error', 'warning', 'note'] as const).map((verdict) => {
        const count = counts[verdict] ?? 0;
        return count > 0 && verdictTag(verdict, counted(count, verdict));
    });
    const isClean = !check.isPartial && check.judged > 0 && !counts.error && !counts.warning;
    return h(
        'div',
        { class: 'summary', role: 'group', 'aria-label': 'Result of the check' },
        isClean && verdictTag('clean', 'no faults'),
        ...tags,
        counts.accepted !== undefined && verdictTag('accepted', `${counts.accepted} accepted`),
        check.notJudged > 0 &&
            verdictTag('not-judged', `${check.notJudged.toLocaleString('en')} not judged`),
        h('span', 'dim', `${counted(check.judged, 'seam')} judged`),
    );
}

/** With its place first: that is all that tells one exit point from the next. */
function titleOf({ title, place, variant }: Seam): string {
    const ending = ` at ${place}`;
    const parts = title.endsWith(ending) ? [place, title.slice(0, -ending.length)] : [title];
    return [...parts, variant].filter(Boolean).join(' · ');
}

export function seamList(label: string, hear: (seam: Seam) => void): List<Seam> {
    return new List<Seam>({
        label,
        rowHeight: 38,
        keyOf: (seam) => seam.id,
        render: (seam) => [
            h('span', { class: seam.verdict, title: wordFor(seam.verdict) }, icon(seam.verdict)),
            h(
                'div',
                'lines',
                clippedInside(titleOf(seam)),
                clipped([wordFor(seam.verdict), ...seam.remarks].join(' · '), 'dim'),
            ),
        ],
        onPick: hear,
    });
}
