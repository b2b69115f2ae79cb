import { h, textInput } from './dom';
import type { List } from './list';

/** A list that is shorter than this is taken in at a glance. */
const fewestToFilter = 10;

/** In lower case, to be looked for in a text that is too. */
export function wordsOf(typed: string): string[] {
    return typed.toLowerCase().trim().split(/\s+/);
}

/** A field above a long list, which leaves the items that have every word typed. */
export class Filter<T> {
    readonly element: HTMLElement;
    private readonly field: HTMLInputElement;
    private readonly count = h('span', 'dim');
    private all: { item: T; text: string }[] = [];

    constructor(
        label: string,
        private readonly list: List<T>,
        private readonly textsOf: (item: T) => string[],
    ) {
        const attributes = { type: 'search', placeholder: label, 'aria-label': label };
        this.field = textInput({ ...attributes, class: 'grow' }, '', (typed) => {
            this.apply();
            if (typed === '' && list.current !== undefined) {
                list.revealCurrent();
            } else {
                list.rewind();
            }
        });
        list.enterFrom(this.field);
        this.element = h('div', 'bar filter', this.field, this.count);
    }

    setItems(items: readonly T[]): void {
        const textOf = (item: T): string => this.textsOf(item).join('\n').toLowerCase();
        this.all = items.map((item) => ({ item, text: textOf(item) }));
        if (items.length === 0) {
            this.field.value = '';
        }
        this.element.hidden = items.length < fewestToFilter && this.field.value === '';
        this.apply();
    }

    private apply(): void {
        const words = wordsOf(this.field.value);
        const kept = this.all.filter(({ text }) => words.every((word) => text.includes(word)));
        this.list.setItems(kept.map(({ item }) => item));
        const counts = [kept, this.all].map(({ length }) => length.toLocaleString('en'));
        this.count.textContent = this.field.value && counts.join(' of ');
    }
}
