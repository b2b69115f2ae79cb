import { type Axis, countVerdicts, type Seam, totalOf, worstOf } from '../model/check';
import { clamp } from '../model/passage';
import { fill, h } from '../ui/dom';
import { compareNames } from '../ui/format';
import { icon } from '../ui/icons';
import { wordFor } from './verdicts';

const rowHeight = 38;
/** It holds "of 99,999". */
const narrowestCell = 72;
const widestCell = 150;
const widestHeader = 190;
const lineHeight = 15;
const mostLinesOnTop = 3;
/** Around a name, and for the places where its lines break early. */
const namePadding = 22;

export interface Cell {
    from: Axis;
    to: Axis;
    seams: Seam[];
}

/** By name, with Nothing last. */
function axisOf(ends: Axis[]): Axis[] {
    return [...new Map(ends.map((end) => [end.id, end])).values()].sort(
        (a, b) => Number(a.id === 0) - Number(b.id === 0) || compareNames(a.name, b.name),
    );
}

function keyOf(from: Axis | undefined, to: Axis | undefined): string {
    return from && to ? `${from.id}>${to.id}` : '';
}

/** In pixels, in the element's font. */
function widestOf(axis: Axis[], element: HTMLElement): number {
    const pen = document.createElement('canvas').getContext('2d');
    if (!pen) {
        return 0;
    }
    const { fontSize, fontFamily } = getComputedStyle(element);
    pen.font = `${fontSize} ${fontFamily}`;
    return axis.reduce((most, { name }) => Math.max(most, pen.measureText(name).width), 0);
}

/** It may break after an underscore, which names have in place of spaces. */
function nameView(name: string): HTMLElement {
    const parts = name.split('_').flatMap((part, i) => (i > 0 ? ['_', h('wbr'), part] : [part]));
    return h('span', { title: name }, ...parts);
}

/** The positions that are in sight, of `count` things of one `size`. */
function inSight(scrolled: number, room: number, size: number, count: number): number[] {
    const first = Math.max(0, Math.floor(scrolled / size) - 2);
    const length = Math.max(0, Math.min(count - first, Math.ceil(room / size) + 4));
    return Array.from({ length }, (_, i) => first + i);
}

/** Sources down the side and destinations along the top. Only the cells in sight are elements. */
export class MatrixGrid {
    readonly element: HTMLElement;
    private readonly top = h('div', 'matrix-top');
    private readonly side = h('div', 'matrix-side');
    private readonly body = h('div', 'matrix-body');
    private sources: Axis[] = [];
    private destinations: Axis[] = [];
    private cells = new Map<string, Cell>();
    private selectedKey = '';
    private widestSource = 0;
    private widestDestination = 0;

    constructor(private readonly onPick: (cell: Cell) => void) {
        const corner = h('div', 'matrix-corner', 'From ↓', h('span', 'grow'), 'To →');
        this.element = h(
            'div',
            { class: 'matrix', role: 'grid', tabindex: 0, 'aria-label': 'Matrix' },
            corner,
            this.top,
            this.side,
            this.body,
        );
        this.element.addEventListener('scroll', () => this.draw());
        this.element.addEventListener('keydown', (event) => this.onKey(event));
        new ResizeObserver(() => this.reveal(this.selected)).observe(this.element);
    }

    /** The same cell stays selected, if it is still there. */
    get selected(): Cell | undefined {
        return this.cells.get(this.selectedKey);
    }

    show(seams: Seam[]): void {
        this.sources = axisOf(seams.map((seam) => seam.from));
        this.destinations = axisOf(seams.map((seam) => seam.to));
        this.widestSource = widestOf(this.sources, this.element);
        this.widestDestination = widestOf(this.destinations, this.element);
        this.cells = new Map();
        for (const seam of seams) {
            const { from, to } = seam;
            const cell = this.cells.get(keyOf(from, to)) ?? { from, to, seams: [] };
            cell.seams.push(seam);
            this.cells.set(keyOf(from, to), cell);
        }
        this.draw();
    }

    /** A name that is wider has two lines. */
    private get headerWidth(): number {
        return Math.ceil(clamp(this.widestSource + namePadding, 104, widestHeader));
    }

    private get cellWidth(): number {
        const room = this.element.clientWidth - this.headerWidth;
        const forName = this.widestDestination / mostLinesOnTop + 2 * namePadding;
        const least = clamp(Math.ceil(forName), narrowestCell, widestCell);
        return clamp(Math.floor(room / this.destinations.length), least, widestCell);
    }

    private get headerHeight(): number {
        const fits = this.widestDestination <= this.cellWidth - 8;
        const lines = fits
            ? 1
            : Math.ceil(this.widestDestination / (this.cellWidth - 2 * namePadding));
        return Math.min(lines, mostLinesOnTop) * lineHeight + 12;
    }

    private draw(): void {
        const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.element;
        const { cellWidth, headerWidth, headerHeight, sources, destinations } = this;
        const rows = inSight(scrollTop, clientHeight, rowHeight, sources.length);
        const columns = inSight(scrollLeft, clientWidth, cellWidth, destinations.length);
        const box = (row: number, column: number, width = cellWidth, height = rowHeight): string =>
            `top:${row * rowHeight}px;left:${column * cellWidth}px;width:${width}px;height:${height}px`;
        const header = (role: string, style: string, axis?: Axis): HTMLElement =>
            h('div', { role, style }, nameView(axis?.name ?? ''));

        this.element.style.gridTemplate = `${headerHeight}px max-content / ${headerWidth}px max-content`;
        this.body.style.width = `${destinations.length * cellWidth}px`;
        this.body.style.height = `${sources.length * rowHeight}px`;
        this.body.style.backgroundSize = `${cellWidth}px ${rowHeight}px`;
        fill(
            this.top,
            ...columns.map((c) =>
                header('columnheader', box(0, c, cellWidth, headerHeight), destinations[c]),
            ),
        );
        fill(
            this.side,
            ...rows.map((r) => header('rowheader', box(r, 0, headerWidth), sources[r])),
        );
        const cells = rows.flatMap((r) =>
            columns.map((c) => this.cellView(keyOf(sources[r], destinations[c]), box(r, c))),
        );
        fill(this.body, ...cells);
    }

    private cellView(key: string, style: string): HTMLElement | undefined {
        const cell = this.cells.get(key);
        if (!cell) {
            return undefined;
        }
        const counts = countVerdicts(cell.seams.map((seam) => seam.verdict));
        const verdict = worstOf(counts);
        const worst = (counts[verdict] ?? 0).toLocaleString('en');
        const total = totalOf(counts).toLocaleString('en');
        const share = worst === total ? total : `${worst} of ${total}`;
        const label = `${cell.from.name} to ${cell.to.name}: ${share} ${wordFor(verdict)}`;
        const attributes = { role: 'gridcell', class: verdict, style, title: label };
        const view = h(
            'div',
            attributes,
            h('span', 'tag', icon(verdict), worst),
            worst !== total && h('small', {}, `of ${total}`),
        );
        view.setAttribute('aria-label', label);
        view.setAttribute('aria-selected', String(key === this.selectedKey));
        view.addEventListener('mousedown', (event) => {
            event.preventDefault();
            this.element.focus();
            this.pick(cell);
        });
        return view;
    }

    private pick(cell: Cell): void {
        this.selectedKey = keyOf(cell.from, cell.to);
        this.reveal(cell);
        this.onPick(cell);
    }

    private reveal(cell: Cell | undefined): void {
        this.draw();
        if (!cell) {
            return;
        }
        const { element, cellWidth, headerWidth, headerHeight } = this;
        const top = this.sources.findIndex(({ id }) => id === cell.from.id) * rowHeight;
        const left = this.destinations.findIndex(({ id }) => id === cell.to.id) * cellWidth;
        const width = element.clientWidth - headerWidth - cellWidth;
        element.scrollTop = clamp(
            element.scrollTop,
            top + rowHeight + headerHeight - element.clientHeight,
            top,
        );
        element.scrollLeft = clamp(element.scrollLeft, left - width, left);
    }

    /** The arrows go to the next cell that has seams, along the row or down the column. */
    private onKey(event: KeyboardEvent): void {
        const isAcross = event.key === 'ArrowLeft' || event.key === 'ArrowRight';
        if (!event.key.startsWith('Arrow')) {
            return;
        }
        event.preventDefault();
        const keys = isAcross
            ? this.sources.flatMap((from) => this.destinations.map((to) => keyOf(from, to)))
            : this.destinations.flatMap((to) => this.sources.map((from) => keyOf(from, to)));
        const order = keys.filter((key) => this.cells.has(key));
        const by = event.key === 'ArrowRight' || event.key === 'ArrowDown' ? 1 : -1;
        const next = this.cells.get(order[order.indexOf(this.selectedKey) + by] ?? '');
        if (next) {
            this.pick(next);
        }
    }
}
