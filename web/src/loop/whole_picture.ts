import type { Span } from '../model/passage';
import { formatTime } from '../ui/format';
import { watch } from '../ui/value';
import { Strip, themed } from '../viewer/strip';
import type { Audition } from './audition';
import type { LoopEditor } from './editor';
import { type Edge, firstOf, type Points, recordedAt, type Recording } from './points';
import { Surface } from './surface';

const labelHeight = 18;
/** How near to an edge the pointer takes hold of it, in pixels. */
const reach = 7;

function drawPeaks(strip: Strip, { peaks, length }: Recording, points: Points | null): void {
    const parts = peaks.length / 2;
    const scale = (strip.height / 2 - 2) / Math.max(1e-4, ...peaks.map(Math.abs));
    const width = strip.xOf(length) / parts;
    for (let part = 0; part < parts; part++) {
        const at = ((part + 0.5) * length) / parts;
        const isKept = !points || (at >= firstOf(points) && at < points.end);
        const [low = 0, high = 0] = peaks.slice(2 * part, 2 * part + 2);
        const top = strip.top + strip.height / 2 - high * scale;
        strip.pen.fillStyle = themed(isKept ? 'wave' : 'wave-dim');
        strip.pen.fillRect(
            part * width,
            top,
            Math.max(1, width),
            Math.max(1, (high - low) * scale),
        );
    }
}

function drawParts(strip: Strip, { rate, length }: Recording, points: Points): void {
    const { begin, end, join } = points;
    const labels = strip.band(0, labelHeight);
    const name = (text: string, span: Span, colour = 'text-dim'): void => {
        const whole = `${text}  ${formatTime((span[1] - span[0]) / rate)}`;
        const room = strip.xOf(span[1]) - strip.xOf(span[0]) - 12;
        const fitting = [whole, text].find((each) => strip.pen.measureText(each).width <= room);
        labels.text(fitting ?? '', themed(colour), strip.xOf(span[0]) + 6);
    };
    strip.fill(themed('mark-loop'), [begin, end], 0.08);
    labels.fill(themed('mark-loop'), [begin, end], 0.16);
    name('Left out', [0, firstOf(points)]);
    name('Intro', [firstOf(points), begin]);
    name('Loop', [begin, end], 'mark-loop');
    name(join === 'fold' ? 'Folded onto the start' : 'Left out', [end, length]);
    strip.pen.fillStyle = themed('mark-loop');
    for (const edge of [begin, end]) {
        const x = Math.max(0, Math.min(strip.width - 2, Math.round(strip.xOf(edge)) - 1));
        strip.pen.fillRect(x, 0, 2, strip.height);
    }
}

/** Dragging moves an edge, by whole beats if the tempo is known. A click plays from there. */
function addGestures(element: HTMLElement, editor: LoopEditor, audition: Audition): void {
    const framesPerPixel = (): number => shownLength(editor) / element.clientWidth;
    const frameAt = (event: PointerEvent): number =>
        Math.round((event.clientX - element.getBoundingClientRect().left) * framesPerPixel());
    const edgeAt = (event: PointerEvent): Edge | undefined =>
        (['end', 'begin'] as const).find(
            (edge) =>
                Math.abs((editor.points.get()?.[edge] ?? Infinity) - frameAt(event)) <
                reach * framesPerPixel(),
        );
    let held: Edge | undefined;
    element.addEventListener('pointerdown', (event) => {
        held = edgeAt(event);
        if (held) {
            element.setPointerCapture(event.pointerId);
        } else {
            audition.playFrom(frameAt(event));
        }
    });
    element.addEventListener('lostpointercapture', () => (held = undefined));
    element.addEventListener('pointermove', (event) => {
        element.style.cursor = (held ?? edgeAt(event)) ? 'ew-resize' : 'pointer';
        const [points, beat] = [editor.points.get(), editor.beat()];
        if (held && points) {
            const length = editor.recording.get()?.length ?? 0;
            const by = Math.max(0, Math.min(length, frameAt(event))) - points[held];
            if (beat) {
                editor.moveByBeats(held, Math.trunc(by / beat));
            } else {
                editor.move(held, by);
            }
        }
    });
}

/** A loop may end with a rest that the recording lacks. */
function shownLength(editor: LoopEditor): number {
    const length = editor.recording.get()?.length ?? 1;
    return editor.plan.get() ? Math.max(length, editor.points.get()?.end ?? 0) : length;
}

/** All of the recording, with its intro, its loop and what is left out. */
export function wholePicture(editor: LoopEditor, audition: Audition): HTMLElement {
    const surface = new Surface('The whole file', 'loop-whole', (pen, width, height) => {
        const [recording, points] = [editor.recording.get(), editor.points.get()];
        const strip = new Strip(pen, [0, shownLength(editor)], width, 0, height);
        if (recording) {
            drawPeaks(strip.band(labelHeight, height - labelHeight), recording, points);
            if (points) {
                drawParts(strip, recording, points);
            }
        }
    });
    watch([editor.recording, editor.points, editor.plan], () => surface.redraw());
    surface.follow(audition.player, (frame) => {
        const points = editor.points.get();
        return points ? recordedAt(points, frame) / shownLength(editor) : 0;
    });
    addGestures(surface.element, editor, audition);
    surface.element.title = 'Drag an edge of the loop, or click to play from there';
    return surface.element;
}
