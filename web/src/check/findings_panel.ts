import type { Finding } from '../model/check';
import { button, type Child, fill, h } from '../ui/dom';
import { addCommands } from '../ui/keys';
import { type Tab, tabbed } from '../ui/tabs';
import { Value, watch } from '../ui/value';
import type { FindingsBackend } from './backend';
import { coverageBar, coveragePanel } from './coverage_panel';
import { type Fate, findingCard, findingDetails } from './finding_card';
import { FindingsList } from './findings_list';
import { loudnessTable, rowsBeside } from './loudness_table';
import { checkSummary, seamList } from './verdicts';

export interface FindingsOptions {
    /** Called when a key steps through them. */
    onKey: () => void;
    /** Evidence that needs the server. */
    evidence?: (chosen: Value<Finding | undefined>) => Tab[];
    aboveList?: Child;
    belowList?: Child;
    belowCoverage?: Child;
}

/** The tabs that show a kind of finding best, in that order. */
function evidenceFor({ kind, property, details }: Finding): string[] {
    const isOfGrid = /^(grid|tempo|late-stem|short-stem|misplaced-clip)$/.test(kind);
    return [
        kind === 'level' && 'Loudness table',
        (isOfGrid || property.endsWith('Cue')) && 'Stems',
        details.length > 0 && 'Details',
        kind !== 'click' && 'Loudness curve',
        'Seams',
        'Details',
    ].filter((name) => name !== false);
}

/** The to-do list, and beside it the coverage or the chosen finding with its evidence. */
export class FindingsPanel {
    readonly beside: HTMLElement;
    readonly above: HTMLElement;
    /** Empty while the coverage is on show. */
    readonly chosenId = new Value('');
    /** It stays chosen once it has gone from the check, so that its cure can be heard. */
    readonly chosen = new Value<Finding | undefined>(undefined);
    readonly fate = new Value<Fate>('stands');
    readonly openCount: Value<number>;
    private readonly findings: FindingsList;
    private readonly tab = new Value('');
    private readonly tabs: Tab[];

    constructor(
        private readonly backend: FindingsBackend,
        options: FindingsOptions,
    ) {
        this.findings = new FindingsList(backend.check, (finding) => this.choose(finding, true));
        this.openCount = this.findings.counts['To change'];
        this.tabs = [...(options.evidence?.(this.chosen) ?? []), ...this.ownTabs()];
        const { aboveList, belowList, belowCoverage } = options;
        this.beside = h(
            'aside',
            'to-do',
            aboveList,
            this.summary(),
            this.findings.element,
            belowList,
        );
        const coverage = coveragePanel(backend, belowCoverage);
        const evidence = h('section', 'column evidence', ...tabbed(this.tabs, this.tab));
        const finding = h('div', 'fill', this.card(), evidence);
        this.above = h('div', 'finding', coverage, finding);
        watch([this.chosen], () => {
            finding.hidden = !this.chosen.get();
            coverage.hidden = !finding.hidden;
        });
        watch([backend.check], () => this.followCheck());

        const step = (by: number) => (event: KeyboardEvent) => {
            options.onKey();
            this.findings.list.step(by, event);
        };
        addCommands('Check', [
            { key: 'J', label: 'Play the next finding', run: step(1) },
            { key: 'K', label: 'Play the previous finding', run: step(-1) },
        ]);
    }

    private choose(finding: Finding | undefined, plays: boolean): void {
        this.chosenId.set(finding?.id ?? '');
        this.fate.set('stands');
        this.chosen.set(finding);
        this.backend.showFinding(finding, plays);
        const isOffered = (name: string): boolean =>
            this.tabs.some((tab) => tab.name === name && tab.isOffered?.get() !== false);
        this.tab.set((finding && evidenceFor(finding).find(isOffered)) ?? '');
    }

    private followCheck(): void {
        const check = this.backend.check.get();
        const id = this.chosenId.get();
        const found = check?.findings.find((finding) => finding.id === id);
        const { mended = [], unheard = [] } = check?.changes ?? {};
        if (!this.chosen.get()) {
            // One that was remembered.
            if (found) {
                this.findings.reveal(found);
                this.choose(found, false);
            }
        } else if (found) {
            if (this.fate.get() !== 'stands' || this.chosen.get()?.accepted === true) {
                this.findings.reveal(found);
            }
            // While a check runs, a finding may come before any of its seams is judged.
            const gainsSeam = !this.chosen.get()?.example && found.example;
            this.fate.set('stands');
            this.chosen.set(found);
            if (gainsSeam) {
                this.backend.showFinding(found, false);
            }
        } else if (mended.includes(id) || unheard.includes(id)) {
            this.fate.set(mended.includes(id) ? 'mended' : 'unheard');
        } else if (!check?.changes || this.fate.get() === 'stands') {
            this.choose(undefined, false);
        }
    }

    private summary(): HTMLElement {
        const attributes = { class: 'coverage-button', title: 'Show what was heard, and what not' };
        const element = button(attributes, () => {
            this.findings.list.rewind();
            this.choose(undefined, false);
        });
        watch([this.backend.check, this.chosen], () => {
            const check = this.backend.check.get();
            element.hidden = !check;
            element.setAttribute('aria-current', String(!this.chosen.get()));
            fill(element, check && checkSummary(check), check && coverageBar(check));
        });
        return element;
    }

    private card(): HTMLElement {
        const element = h('section', { class: 'column facts', 'aria-label': 'Finding' });
        watch([this.chosen, this.fate], () => {
            const [finding, fate] = [this.chosen.get(), this.fate.get()];
            if (finding) {
                const reason = this.backend.check.get()?.reasons?.[finding.id] ?? '';
                const actions = this.backend.actionsFor(finding, fate !== 'stands');
                fill(element, ...findingCard(finding, fate, reason, actions));
            }
        });
        return element;
    }

    private ownTabs(): Tab[] {
        const seams = seamList('Seams of the finding', (seam) =>
            this.backend.showFinding(this.chosen.get(), true, seam),
        );
        const part = h('p', 'dim padded');
        const table = { panel: h('div'), isOffered: new Value(false) };
        const list = { isOffered: new Value(false), count: new Value(0) };
        const details = h('div', 'scrolls details');
        watch([this.chosen, this.backend.check], () => {
            const finding = this.chosen.get();
            const {
                seams: listed = [],
                seamCount = 0,
                object = '',
                example = null,
            } = finding ?? {};
            const rows = rowsBeside(this.backend.check.get()?.loudness ?? [], object);
            table.isOffered.set(rows.length > 1);
            fill(table.panel, loudnessTable(rows, object));
            list.isOffered.set(seamCount > 0);
            list.count.set(seamCount);
            part.textContent = `The worst ${listed.length}. The matrix has them all.`;
            part.hidden = listed.length === seamCount;
            seams.setItems(listed);
            seams.reveal(seams.current?.id ?? example);
            fill(details, ...(finding ? findingDetails(finding) : []));
        });
        return [
            { name: 'Loudness table', ...table },
            { name: 'Seams', panel: h('div', 'column', seams.element, part), ...list },
            { name: 'Details', panel: h('div', {}, details) },
        ];
    }
}
