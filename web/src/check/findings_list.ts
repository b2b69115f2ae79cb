import { type Check, type Finding, needsWork, verdictOf } from '../model/check';
import { type Child, clipped, emptyState, fill, h } from '../ui/dom';
import { Filter } from '../ui/filter';
import { baseName, counted } from '../ui/format';
import { icon } from '../ui/icons';
import { List } from '../ui/list';
import { placeOf } from '../ui/notices';
import { tabList } from '../ui/tabs';
import { Value, watch } from '../ui/value';
import { headlineOf } from './finding_card';

const piles = ['To change', 'Notes', 'Accepted'] as const;
type Pile = (typeof piles)[number];

function pileOf(finding: Finding): Pile {
    return needsWork(finding) ? 'To change' : finding.accepted ? 'Accepted' : 'Notes';
}

function findingRow(finding: Finding): Child[] {
    const verdict = verdictOf(finding);
    // The findings of one container's settings differ only in their rule.
    const rule = finding.seamCount === 0 && finding.rule;
    const where = rule || baseName(finding.object) || placeOf(finding);
    const seams = finding.seamCount > 0 && counted(finding.seamCount, 'seam');
    const message = headlineOf(finding);
    return [
        h('span', verdict, icon(verdict)),
        h(
            'div',
            'lines',
            h('span', { class: 'message', title: message }, message),
            h(
                'div',
                'bar',
                clipped([verdict, finding.kind, where, seams].filter(Boolean).join(' · '), 'dim'),
                finding.advice === '' && h('span', 'tag clean', 'cure ready'),
            ),
        ),
    ];
}

function emptyPile(pile: Pile, { judged, isPartial }: Check): HTMLElement {
    if (pile !== 'To change') {
        return emptyState(pile === 'Notes' ? 'No notes' : 'Nothing is accepted', '');
    }
    return isPartial
        ? emptyState('Nothing so far', '')
        : emptyState('Nothing to change', `${counted(judged, 'seam')} judged.`);
}

/** The findings, worst first, in three piles. */
export class FindingsList {
    readonly element: HTMLElement;
    readonly list: List<Finding>;
    readonly counts = Object.fromEntries(piles.map((p) => [p, new Value(0)])) as Record<
        Pile,
        Value<number>
    >;
    private readonly pile = new Value<Pile>('To change');

    constructor(check: Value<Check | null>, onPick: (finding: Finding) => void) {
        this.list = new List<Finding>({
            label: 'Findings',
            rowHeight: 60,
            keyOf: (finding) => finding.id,
            render: findingRow,
            onPick,
        });
        const filter = new Filter('Filter the findings', this.list, (finding) => {
            const { kind, message, object, rule } = finding;
            return [verdictOf(finding), kind, message, object, rule];
        });
        const titles = piles.map((name) => ({ name, count: this.counts[name] }));
        const tabs = h('header', 'tabs', tabList(titles, this.pile));
        const nothing = h('div', 'fill');
        this.element = h(
            'div',
            'column grow findings',
            tabs,
            filter.element,
            this.list.element,
            nothing,
        );
        this.pile.onChange(() => this.list.rewind());
        watch([check, this.pile], () => {
            const current = check.get();
            const of = (pile: Pile): Finding[] =>
                current?.findings.filter((finding) => pileOf(finding) === pile) ?? [];
            const shown = of(this.pile.get());
            filter.setItems(shown);
            piles.forEach((pile) => this.counts[pile].set(of(pile).length));
            fill(nothing, current && emptyPile(this.pile.get(), current));
            nothing.hidden = shown.length > 0;
            this.list.element.hidden = shown.length === 0;
            tabs.hidden = !current;
            if (!current) {
                this.list.rewind();
                this.pile.set('To change');
            }
        });
    }

    reveal(finding: Finding): void {
        this.pile.set(pileOf(finding));
        this.list.reveal(finding.id);
    }
}
