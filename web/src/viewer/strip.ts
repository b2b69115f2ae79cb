import { type Mark, partsOf, type Span } from '../model/passage';

/** A band of the viewer's canvas, in CSS pixels, with the frames that it shows. */
export class Strip {
    constructor(
        readonly pen: CanvasRenderingContext2D,
        readonly view: Span,
        readonly width: number,
        readonly top: number,
        readonly height: number,
    ) {}

    get bottom(): number {
        return this.top + this.height;
    }

    get framesPerPixel(): number {
        return (this.view[1] - this.view[0]) / this.width;
    }

    /** What lies far outside comes out just outside, where a canvas still draws exactly. */
    xOf(frame: number): number {
        const x = (frame - this.view[0]) / this.framesPerPixel;
        return Math.max(-this.width, Math.min(2 * this.width, x));
    }

    frameAt(x: number): number {
        return this.view[0] + x * this.framesPerPixel;
    }

    band(top: number, height: number): Strip {
        return new Strip(this.pen, this.view, this.width, top, height);
    }

    fill(colour: string, [begin, end]: Span = this.view, alpha = 1): void {
        const left = Math.round(this.xOf(begin));
        const width = Math.max(end > begin ? 1 : 0, Math.round(this.xOf(end)) - left);
        this.pen.fillStyle = colour;
        this.pen.globalAlpha = alpha;
        this.pen.fillRect(left, this.top, width, this.height);
        this.pen.globalAlpha = 1;
    }

    line(colour: string, frame: number, alpha = 1): void {
        this.pen.fillStyle = colour;
        this.pen.globalAlpha = alpha;
        this.pen.fillRect(Math.round(this.xOf(frame)), this.top, 1, this.height);
        this.pen.globalAlpha = 1;
    }

    /** Shortened to fit, or left out. Returns the width that it took. */
    text(text: string, colour: string, x: number, room = 10 * this.width): number {
        if (room < 18) {
            return 0;
        }
        const whole = this.pen.measureText(text).width;
        const kept = Math.floor((text.length * (room - 10)) / whole);
        // Names tend to differ in how they end.
        const tail = text.length - Math.floor(kept * 0.4);
        const short = `${text.slice(0, Math.ceil(kept * 0.6))}…${text.slice(tail)}`;
        this.pen.fillStyle = colour;
        this.pen.fillText(whole <= room ? text : short, x, this.top + this.height / 2 + 0.5, room);
        return Math.min(whole, room);
    }
}

const known = new Map<string, string>();

/** A custom property of the style sheet, so that the canvas and the page agree. */
export function themed(name: string): string {
    const value =
        known.get(name) ?? getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
    known.set(name, value);
    return value;
}

export function colourOfMark(mark: Mark): string {
    const kind = mark.loopOf ? 'loop' : partsOf(mark)[0].toLowerCase();
    return themed(`mark-${kind}`) || themed('text-dim');
}
