import type { JoinOffer } from '../audio/take';
import { diagnosticOf } from '../model/diagnostic';
import type { Join } from '../model/passage';
import { button, clipped, emptyState, fill, h, setPressed } from '../ui/dom';
import { Filter } from '../ui/filter';
import { counted, sentence } from '../ui/format';
import { icon } from '../ui/icons';
import { List } from '../ui/list';
import { diagnosticView } from '../ui/notices';
import { Value, watch } from '../ui/value';
import type { Deck } from './deck';

const kindNames: Record<string, string> = {
    'loop-wrap': 'loop',
    'sound-loop': 'loop',
    'playlist-step': 'step',
    'sound-step': 'step',
    'bridge-in': 'into a transition segment',
    'bridge-out': 'out of a transition segment',
};

function detailOf({ container, kind }: Join): string {
    return `${container} · ${kindNames[kind] ?? kind}`;
}

/** The joins that the take did not draw, in a column that a button opens. A click plays one. */
export class OtherJoins {
    readonly element: HTMLElement;
    readonly button: HTMLElement;
    private readonly isOpen = new Value(false);
    private readonly heading = h('span', 'clipped grow');
    private readonly remark = h('div', 'fill');
    private readonly list: List<Join>;
    private readonly filter: Filter<Join>;
    private listed?: JoinOffer;

    constructor(deck: Deck) {
        const title = 'Hear the joins that this take did not draw';
        this.button = button({ title }, () => this.isOpen.set(!this.isOpen.get()), 'Other joins');
        this.list = new List({
            label: 'Other joins',
            rowHeight: 52,
            keyOf: ({ key }) => key.join(),
            render: (join) => {
                const [from = '', ...to] = sentence(join.title).split(' > ');
                const lines = [clipped(from), to.length > 0 && clipped(`→ ${to.join(' > ')}`)];
                return [h('div', 'lines', ...lines, clipped(detailOf(join), 'dim'))];
            },
            onPick: (join) => this.listed?.hear(join),
        });
        this.filter = new Filter('Filter the joins', this.list, (join) => [
            join.title,
            detailOf(join),
        ]);
        const back = button('quiet', () => this.listed?.showTarget());
        const close = button(
            { class: 'quiet', 'aria-label': 'Close the joins' },
            () => this.isOpen.set(false),
            icon('close'),
        );
        const top = h('h3', {}, this.heading, close);
        this.element = h(
            'aside',
            'column joins',
            top,
            this.filter.element,
            this.remark,
            this.list.element,
            back,
        );

        watch([deck.take, this.isOpen], () => {
            const take = deck.take.get();
            const offer = take?.joins;
            this.button.hidden = !offer;
            setPressed(this.button, this.isOpen.get());
            this.element.hidden = !offer || !this.isOpen.get();
            back.hidden = take?.passage.focus === null;
            fill(back, icon('previous'), clipped(`Back to ${offer?.title ?? ''}`));
            if (back.hidden) {
                this.list.reveal(null);
            }
            if (offer && this.isOpen.get() && offer !== this.listed) {
                void this.load(offer);
            }
        });
    }

    private async load(offer: JoinOffer): Promise<void> {
        this.listed = offer;
        this.show([], emptyState('Searching…', ''));
        try {
            const joins = await offer.list();
            if (joins && offer === this.listed) {
                const none = emptyState('None', `This take has every join of ${offer.title}.`);
                this.show(joins, joins.length === 0 ? none : undefined);
            }
        } catch (thrown) {
            if (offer === this.listed) {
                this.listed = undefined;
                this.show([], h('div', 'padded', diagnosticView(diagnosticOf(thrown))));
            }
        }
    }

    private show(joins: Join[], remark?: HTMLElement): void {
        this.heading.textContent = `${remark ? 'Joins' : counted(joins.length, 'join')} not in this take`;
        this.filter.setItems(joins);
        fill(this.remark, remark);
        this.remark.hidden = !remark;
        this.list.element.hidden = Boolean(remark);
    }
}
