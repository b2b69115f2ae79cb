import { type Child, emptyField, fill, h } from './dom';

export interface ListOptions<T> {
    label: string;
    rowHeight: number;
    /** Tells an item from the others, and finds it again in a new list. */
    keyOf: (item: T) => string;
    render: (item: T) => Child[];
    /** By a click, or by moving to it with the keys. */
    onPick: (item: T, event: MouseEvent | KeyboardEvent) => void;
    /** Without it, the current item is the selected one. */
    isSelected?: (item: T) => boolean;
}

let listCount = 0;

/** A list that makes elements only for the rows in sight, so its length does not matter. */
export class List<T> {
    readonly element: HTMLElement;
    private readonly rows = h('div', 'rows');
    private readonly id = `list${++listCount}`;
    private items: readonly T[] = [];
    private index = -1;
    /** While there is no current item: where the last one was, for the keys to go on from. */
    private vacated = 0;
    /** As it was when the current item was last placed. */
    private height = 0;

    constructor(private readonly options: ListOptions<T>) {
        this.element = h(
            'div',
            { class: 'list', role: 'listbox', tabindex: 0, 'aria-label': options.label },
            this.rows,
        );
        this.element.addEventListener('scroll', () => this.refresh());
        this.element.addEventListener('keydown', (event) => this.onKey(event));
        // Rows are replaced as they change, so a click's two halves may not meet the same one.
        this.rows.addEventListener('mousedown', (event) => {
            if (event.button === 0) {
                event.preventDefault();
                this.element.focus();
                const y = event.clientY - this.rows.getBoundingClientRect().top;
                this.pick(Math.floor(y / options.rowHeight), event);
            }
        });
        new ResizeObserver(() => this.onResize()).observe(this.element);
    }

    get current(): T | undefined {
        return this.items[this.index];
    }

    setItems(items: readonly T[]): void {
        const key = this.current === undefined ? null : this.options.keyOf(this.current);
        this.vacated = this.index >= 0 ? this.index : this.vacated;
        this.items = items;
        this.index = this.indexOf(key);
        this.rows.style.height = `${items.length * this.options.rowHeight}px`;
        this.refresh();
    }

    /** Makes it the current item and brings it into sight, without picking it. */
    reveal(key: string | null): void {
        this.moveTo(this.indexOf(key));
    }

    revealCurrent(): void {
        this.moveTo(this.index);
    }

    /** Back to the top, with no current item. */
    rewind(): void {
        this.vacated = 0;
        this.element.scrollTop = 0;
        this.moveTo(-1);
    }

    /** Enter and the down arrow lead from this field into the list. Escape there empties it. */
    enterFrom(field: HTMLInputElement): void {
        this.element.addEventListener('keydown', (event) => {
            if (event.key === 'Escape') {
                emptyField(field);
            }
        });
        field.addEventListener('keydown', (event) => {
            if (event.key === 'Enter' || event.key === 'ArrowDown') {
                event.preventDefault();
                this.element.focus();
                this.step(0, event);
            }
        });
    }

    step(by: number, event: KeyboardEvent): void {
        const from = this.index >= 0 ? this.index : this.vacated - Number(by > 0);
        const index = Math.max(0, Math.min(this.items.length - 1, from + by));
        if (index !== this.index || by === 0) {
            this.pick(index, event);
        }
    }

    /** Picking a row may open a panel that takes its room. */
    private onResize(): void {
        const top = this.index * this.options.rowHeight - this.element.scrollTop;
        const wasInSight = top >= 0 && top < this.height;
        this.height = this.element.clientHeight;
        if (wasInSight && this.height > 0) {
            this.revealCurrent();
        } else {
            this.refresh();
        }
    }

    private refresh(): void {
        const { rowHeight, render, isSelected } = this.options;
        const spare = 4;
        const first = Math.max(0, Math.floor(this.element.scrollTop / rowHeight) - spare);
        const count = Math.ceil(this.element.clientHeight / rowHeight) + 2 * spare;
        const rows = this.items.slice(first, first + count).map((item, offset) => {
            const index = first + offset;
            const attributes = {
                id: `${this.id}-${index}`,
                class: index === this.index ? 'row current' : 'row',
                role: 'option',
                style: `top:${index * rowHeight}px;height:${rowHeight}px`,
                'aria-selected': isSelected?.(item) ?? index === this.index,
            };
            return h('div', attributes, ...render(item));
        });
        fill(this.rows, ...rows);
        this.element.setAttribute('aria-activedescendant', `${this.id}-${this.index}`);
    }

    private indexOf(key: string | null): number {
        return key === null ? -1 : this.items.findIndex((item) => this.options.keyOf(item) === key);
    }

    private moveTo(index: number): void {
        this.index = index;
        if (index >= 0) {
            const { scrollTop, clientHeight } = this.element;
            this.height = clientHeight;
            const top = index * this.options.rowHeight;
            const lowest = top + this.options.rowHeight - clientHeight;
            this.element.scrollTop = Math.min(top, Math.max(scrollTop, lowest));
        }
        this.refresh();
    }

    private pick(index: number, event: MouseEvent | KeyboardEvent): void {
        const item = this.items[index];
        if (item !== undefined) {
            this.moveTo(index);
            this.options.onPick(item, event);
        }
    }

    private onKey(event: KeyboardEvent): void {
        const page = Math.floor(this.element.clientHeight / this.options.rowHeight);
        const steps: Record<string, number> = {
            ArrowDown: 1,
            ArrowUp: -1,
            PageDown: page,
            PageUp: -page,
            End: Infinity,
            Home: -Infinity,
            Enter: 0,
        };
        const by = steps[event.key];
        if (by !== undefined && !event.ctrlKey && !event.metaKey) {
            event.preventDefault();
            this.step(by, event);
        }
    }
}
