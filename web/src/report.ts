// The file that `segue check --report` writes. It asks nothing of any server.
import type { CheckBackend } from './check/backend';
import { coveragePanel } from './check/coverage_panel';
import { FindingsPanel } from './check/findings_panel';
import { matrixPanel } from './check/matrix_panel';
import { checkSummary } from './check/verdicts';
import type { Check, Seam } from './model/check';
import { type EmbeddedCheck, readReport, takeOf } from './report/embedded';
import { brand } from './ui/brand';
import { Dock } from './ui/dock';
import { type Choice, clipped, emptyState, fill, h, select } from './ui/dom';
import { baseName, counted } from './ui/format';
import { startKeys } from './ui/keys';
import { attempt, diagnosticView } from './ui/notices';
import { Value, watch } from './ui/value';
import { Deck } from './viewer/deck';
import { viewer } from './viewer/viewer';

const { checks, failures } = readReport();
const current = new Value<EmbeddedCheck | undefined>(checks[0]);
const deck = new Deck();
const placeholder = h('div', 'fill');
const view = viewer(deck, placeholder);
let wanted: Seam | undefined;

function showNothing(title: string, hint: string): void {
    deck.show(null);
    fill(placeholder, emptyState(title, hint));
}

async function hear(seam: Seam): Promise<void> {
    wanted = seam;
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

const backend: CheckBackend = {
    check: new Value<Check | null>(null),
    seamsOf: (id) => Promise.resolve(current.get()?.seams[id] ?? []),
    hear: (seam) => attempt(hear(seam)),
    actionsFor: () => [],
    placeholder: () => emptyState('Nothing was checked', ''),
};
const findings = new FindingsPanel(backend, () => dock.shown.set('Findings'));
const summary = h('div', 'bar check-bar');
const dock: Dock = new Dock(
    [
        { name: 'Findings', panel: findings.element, count: findings.openCount },
        { name: 'Matrix', panel: matrixPanel(backend) },
        { name: 'Coverage', panel: coveragePanel(backend) },
    ],
    summary,
);

watch([current], () => {
    const check = current.get()?.check;
    backend.check.set(check ?? null);
    if (check) {
        document.title = `${baseName(check.source)} – Segue report`;
        fill(summary, checkSummary(check));
        if (check.findings.length > 0) {
            showNothing('Choose a finding to hear it', 'The audio is inside this file.');
        } else {
            showNothing('Nothing to listen to', 'No seam was flagged.');
        }
    } else {
        showNothing('Nothing was checked', 'No source could be read.');
    }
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
        h('span', 'grow'),
        startKeys(),
    ),
    h('div', { role: 'alert' }, ...failures.map((failure) => diagnosticView(failure))),
    h('div', 'desk', h('main', {}, view, dock.element)),
);
