// The file that `segue check --report` writes. It asks nothing of any server.
import { FindingsPanel } from './check/findings_panel';
import { matrixPanel } from './check/matrix_panel';
import type { Check, Seam } from './model/check';
import { type EmbeddedCheck, readReport, takeOf } from './report/embedded';
import { brand } from './ui/brand';
import { type Choice, clipped, emptyState, fill, h, select } from './ui/dom';
import { baseName, counted } from './ui/format';
import { startKeys } from './ui/keys';
import { attempt, diagnosticView } from './ui/notices';
import { tabList } from './ui/tabs';
import { Value, watch } from './ui/value';
import { desk, type View, type ViewName } from './ui/views';
import { Deck } from './viewer/deck';
import { viewer } from './viewer/viewer';

const { checks, failures } = readReport();
const current = new Value<EmbeddedCheck | undefined>(checks[0]);
const deck = new Deck();
const placeholder = h('div', 'fill');
const view = new Value<ViewName>('To do');
const hasViewer = new Value(false);
let wanted: Seam | undefined;

function showNothing(title: string, hint: string): void {
    deck.show(null);
    fill(placeholder, emptyState(title, hint));
}

async function hear(seam: Seam | undefined): Promise<void> {
    wanted = seam;
    hasViewer.set(seam !== undefined);
    if (!seam) {
        deck.show(null);
        return;
    }
    const embedded = current.get()?.takes[seam.id];
    if (!embedded) {
        const isFlagged = seam.verdict !== 'clean' && seam.verdict !== 'not-judged';
        const why = isFlagged
            ? 'Its audio was left out, to keep the report small enough to send.'
            : 'Only flagged seams have their audio in a report.';
        showNothing(seam.title, `${why} segue ui plays them all.`);
        return;
    }
    const take = await takeOf(embedded);
    if (wanted === seam) {
        deck.show(take);
        deck.playMark();
    }
}

const shared = {
    check: new Value<Check | null>(null),
    placeholder: () => emptyState('Nothing was checked', 'No source could be read.'),
};
const findings = new FindingsPanel(
    {
        ...shared,
        showFinding: (finding, _, seam) => attempt(hear(seam ?? finding?.seams[0])),
        actionsFor: () => [],
    },
    { onKey: () => view.set('To do') },
);
const matrix = matrixPanel({
    ...shared,
    seamsOf: (id) => Promise.resolve(current.get()?.seams[id] ?? []),
    hear: (seam) => attempt(hear(seam)),
});
matrix.classList.add('matrices');
const { beside, above, openCount } = findings;
const views: View[] = [
    { name: 'To do', key: '1', count: openCount, beside, above, hasViewer },
    { name: 'Matrix', key: '2', above: matrix, hasViewer },
];

watch([current, view], () => {
    const check = current.get()?.check;
    attempt(hear(undefined));
    shared.check.set(check ?? null);
    document.title = check ? `${baseName(check.source)} – Segue report` : 'Segue report';
});

function sourceChooser(): HTMLElement {
    const choices = checks.map(({ check }, index): Choice => {
        return [String(index), `${check.source} (${counted(check.findings.length, 'finding')})`];
    });
    return checks.length > 1
        ? select('Source', choices, '0', (index) => current.set(checks[Number(index)]))
        : clipped(checks[0]?.check.source ?? '');
}

document.body.append(
    h(
        'header',
        'top',
        brand(),
        h('span', 'dim', 'Seam report'),
        sourceChooser(),
        tabList(views, view),
        h('span', 'grow'),
        startKeys(),
    ),
    h('div', { role: 'alert' }, ...failures.map((failure) => diagnosticView(failure))),
    desk(views, view, viewer(deck, placeholder)),
);
