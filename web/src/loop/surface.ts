import type { Player } from '../audio/player';
import { h } from '../ui/dom';
import { themed } from '../viewer/strip';

type Paint = (pen: CanvasRenderingContext2D, width: number, height: number) => void;

/** A canvas that fills its box, with a playhead over it. */
export class Surface {
    readonly element: HTMLElement;
    private readonly canvas = h('canvas');
    private readonly playhead = h('div', { class: 'loop-playhead', hidden: true });
    private isDue = false;

    constructor(
        label: string,
        classes: string,
        private readonly paint: Paint,
    ) {
        const attributes = { class: `loop-surface ${classes}`, role: 'img', 'aria-label': label };
        this.element = h('div', attributes, this.canvas, this.playhead);
        new ResizeObserver(() => this.redraw()).observe(this.element);
    }

    redraw(): void {
        if (!this.isDue) {
            this.isDue = true;
            requestAnimationFrame(() => this.draw());
        }
    }

    /** `shareAt` says how far across a frame of the playing sound lies, from 0 to 1. */
    follow(player: Player, shareAt: (frame: number) => number): void {
        let request = 0;
        const step = (): void => {
            cancelAnimationFrame(request);
            this.playhead.hidden = !player.isPlaying.get();
            if (player.isPlaying.get()) {
                const x = shareAt(player.position()) * this.element.clientWidth;
                this.playhead.style.transform = `translateX(${x}px)`;
                request = requestAnimationFrame(step);
            }
        };
        player.isPlaying.onChange(step);
    }

    private draw(): void {
        this.isDue = false;
        const { clientWidth: width, clientHeight: height } = this.element;
        this.canvas.width = Math.round(width * devicePixelRatio);
        this.canvas.height = Math.round(height * devicePixelRatio);
        const pen = this.canvas.getContext('2d');
        if (pen && width > 0) {
            pen.scale(devicePixelRatio, devicePixelRatio);
            pen.font = `11px ${themed('font')}`;
            pen.textBaseline = 'middle';
            this.paint(pen, width, height);
        }
    }
}
