import { type Mark, partsOf } from '../model/passage';
import { clippedInside, h } from '../ui/dom';
import { formatTime } from '../ui/format';
import { icon } from '../ui/icons';
import { List } from '../ui/list';
import { watch } from '../ui/value';
import type { Deck } from './deck';
import { colourOfMark } from './strip';

export function markerList(deck: Deck): HTMLElement {
    const keyOf = (mark: Mark): string => `${mark.at} ${mark.label}`;
    const list = new List<Mark>({
        label: 'Markers',
        rowHeight: 22,
        keyOf,
        render: (mark) => {
            const [kind, detail] = partsOf(mark);
            const rate = deck.take.get()?.passage.rate ?? 1;
            return [
                h('span', 'time', formatTime(mark.at / rate)),
                h('span', { class: 'mark-kind', style: `color:${colourOfMark(mark)}` }, kind),
                clippedInside(detail),
                mark.loopOf !== '' &&
                    h(
                        'span',
                        { class: 'loop-sign', title: `${mark.loopOf} loops here` },
                        icon('loop'),
                    ),
            ];
        },
        onPick: (mark) => deck.visitMark(mark),
    });
    watch([deck.take], () => list.setItems(deck.take.get()?.passage.marks ?? []));
    watch([deck.take, deck.mark], () => {
        const mark = deck.mark.get();
        list.reveal(mark && keyOf(mark));
    });
    return h('section', 'column markers', h('h3', {}, 'Markers'), list.element);
}
