import { h } from '../ui/dom';

export interface Sheet {
    pen: CanvasRenderingContext2D;
    /** In CSS pixels. */
    width: number;
    height: number;
}

export function themed(name: string): string {
    return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

/** A canvas that fills its place, and is drawn only while it is on show. */
export class Plot {
    readonly element: HTMLElement;
    private readonly canvas = h('canvas', { role: 'img' });
    private draw?: (sheet: Sheet) => void;

    constructor() {
        this.element = h('div', 'plot', this.canvas);
        new ResizeObserver(() => this.paint()).observe(this.element);
    }

    /** `description` says the same in words. */
    show(description: string, draw?: (sheet: Sheet) => void): void {
        this.canvas.setAttribute('aria-label', description);
        this.draw = draw;
        this.paint();
    }

    private paint(): void {
        const { clientWidth: width, clientHeight: height } = this.element;
        this.canvas.width = width * devicePixelRatio;
        this.canvas.height = height * devicePixelRatio;
        const pen = this.canvas.getContext('2d');
        if (pen && width > 0) {
            pen.scale(devicePixelRatio, devicePixelRatio);
            pen.font = `10.5px ${themed('font')}`;
            pen.textBaseline = 'middle';
            this.draw?.({ pen, width, height });
        }
    }
}

export function box(
    { pen }: Sheet,
    colour: string,
    ...rect: [number, number, number, number]
): void {
    pen.fillStyle = themed(colour);
    pen.fillRect(Math.round(rect[0]), rect[1], rect[2], rect[3]);
}

export function label(
    { pen }: Sheet,
    text: string,
    x: number,
    y: number,
    align: CanvasTextAlign,
): void {
    pen.fillStyle = themed('text-dim');
    pen.textAlign = align;
    pen.fillText(text, x, y);
}

/** Runs `update` once `element` is on show, if `stale` has been called since the last time. */
export function whenInSight(element: HTMLElement, update: () => void): () => void {
    let isStale = false;
    const catchUp = (): void => {
        if (isStale && element.offsetWidth > 0) {
            isStale = false;
            update();
        }
    };
    new ResizeObserver(catchUp).observe(element);
    return () => {
        isStale = true;
        queueMicrotask(catchUp);
    };
}
