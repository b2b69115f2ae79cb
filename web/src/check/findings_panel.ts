import { type Check, type Finding, verdictOf } from '../model/check';
import { commandLine } from '../ui/command_line';
import { type Child, clipped, emptyState, fill, h } from '../ui/dom';
import { Filter } from '../ui/filter';
import { baseName, counted, sentence } from '../ui/format';
import { icon } from '../ui/icons';
import { addCommands } from '../ui/keys';
import { List } from '../ui/list';
import { placeOf } from '../ui/notices';
import { Value, watch } from '../ui/value';
import type { CheckBackend } from './backend';
import { seamList, verdictTag } from './verdicts';

const mostDetails = 200;

function findingRow(finding: Finding): Child[] {
    const verdict = verdictOf(finding);
    // The findings of one container's settings differ only in their rule.
    const rule = finding.seamCount === 0 && finding.rule;
    const where = rule || baseName(finding.object) || placeOf(finding);
    return [
        h('span', verdict, icon(verdict)),
        h(
            'div',
            'lines',
            clipped(sentence(finding.message)),
            clipped([verdict, finding.kind, where].filter(Boolean).join(' · '), 'dim'),
        ),
    ];
}

function details(finding: Finding, actions: HTMLElement[]): Child[] {
    const fact = (term: string, text: string, ...more: Child[]): Child[] =>
        text ? [h('dt', {}, term), h('dd', {}, text, ...more)] : [];
    const verified = finding.cureVerified && verdictTag('clean', 'verified by rendering');
    return [
        h('div', 'bar', verdictTag(verdictOf(finding)), h('span', 'grow'), ...actions),
        h('h2', {}, sentence(finding.message)),
        h(
            'dl',
            {},
            ...fact('Measured', finding.measurement),
            ...fact('Cure', sentence(finding.cure), ' ', verified),
            ...fact('Object', finding.object),
            ...fact('Rule', finding.rule),
            ...fact('File', placeOf(finding)),
        ),
        finding.command !== '' && commandLine(finding.command),
        ...finding.details.slice(0, mostDetails).map((line) => h('p', 'detail', line)),
        finding.details.length > mostDetails &&
            h('p', 'detail', 'segue check --json lists the rest.'),
    ];
}

function nothingFound({ judged }: Check): HTMLElement {
    return judged > 0
        ? emptyState('No findings', `${counted(judged, 'seam')} judged.`)
        : emptyState('No seams', 'Nothing here joins one piece of audio to another.');
}

/** The findings, worst first, beside the chosen one's facts and seams. */
export class FindingsPanel {
    readonly element = h('div');
    readonly selected = new Value<Finding | undefined>(undefined);
    /** Of errors and warnings that are not accepted. */
    readonly openCount = new Value(0);
    private readonly list: List<Finding>;

    /** `onKey` is called when a key steps through them. */
    constructor(backend: CheckBackend, onKey: () => void) {
        const seams = seamList('Seams of the finding', backend.hear);
        this.list = new List<Finding>({
            label: 'Findings',
            rowHeight: 38,
            keyOf: (finding) => finding.id,
            render: findingRow,
            onPick: (finding) => {
                this.selected.set(finding);
                const [worst] = finding.seams;
                if (worst) {
                    seams.reveal(worst.id);
                    backend.hear(worst);
                }
            },
        });
        const step = (by: number) => (event: KeyboardEvent) => {
            onKey();
            this.list.step(by, event);
        };
        addCommands('Check', [
            { key: 'J', label: 'Play the next finding', run: step(1) },
            { key: 'K', label: 'Play the previous finding', run: step(-1) },
        ]);

        const facts = h('section', { class: 'column facts', 'aria-label': 'Finding' });
        const seamsTitle = h('h3');
        const seamsColumn = h('section', 'column seams', seamsTitle, seams.element);
        const filter = new Filter('Filter the findings', this.list, (finding) => {
            const { kind, message, object, rule } = finding;
            return [verdictOf(finding), kind, message, object, rule];
        });
        const listColumn = h('section', 'column findings', filter.element, this.list.element);
        const columns = [listColumn, facts, seamsColumn];
        watch([this.selected], () => {
            const finding = this.selected.get();
            const hint = emptyState('Choose a finding', 'A click plays its worst seam. So does J.');
            fill(facts, ...(finding ? details(finding, backend.actionsFor(finding)) : [hint]));
            const { seams: listed = [], seamCount = 0 } = finding ?? {};
            const part = listed.length < seamCount ? `The worst ${listed.length} of ` : '';
            seamsTitle.textContent = part + counted(seamCount, 'seam');
            seamsColumn.hidden = seamCount === 0;
            seams.setItems(listed);
        });
        watch([backend.check], () => {
            const check = backend.check.get();
            const findings = check?.findings ?? [];
            if (findings.length === 0) {
                fill(this.element, check ? nothingFound(check) : backend.placeholder());
            } else if (!facts.isConnected) {
                fill(this.element, ...columns);
            }
            filter.setItems(findings);
            if (!check) {
                this.list.rewind();
            }
            this.selected.set(this.list.current);
            this.openCount.set(findings.filter((f) => !f.accepted && f.severity !== 'note').length);
        });
    }
}
