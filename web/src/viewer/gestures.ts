import { h } from '../ui/dom';
import type { Deck } from './deck';
import type { Picture } from './picture';

/**
 * A click plays a marker or moves the playhead, a drag scrolls, and the wheel zooms. Over
 * tracks that do not all fit, the wheel scrolls those.
 */
export function addGestures(picture: Picture, deck: Deck): void {
    const { canvas } = picture;
    const { viewport } = deck;
    const scrollPixels = (pixels: number): void =>
        viewport.scrollBy((pixels * viewport.length) / canvas.clientWidth);
    let drag: { x: number; hasMoved: boolean } | null = null;

    canvas.addEventListener('pointerdown', (event) => {
        if (event.button === 0) {
            canvas.setPointerCapture(event.pointerId);
            drag = { x: event.offsetX, hasMoved: false };
        }
    });
    canvas.addEventListener('pointermove', ({ offsetX, offsetY }) => {
        if (!drag) {
            canvas.title = picture.titleAt(offsetX, offsetY);
            canvas.style.cursor = picture.markAt(offsetX, offsetY) ? 'pointer' : '';
        } else if (drag.hasMoved || Math.abs(offsetX - drag.x) > 3) {
            scrollPixels(drag.x - offsetX);
            drag = { x: offsetX, hasMoved: true };
        }
    });
    canvas.addEventListener('pointerup', ({ offsetX, offsetY }) => {
        if (drag?.hasMoved === false) {
            const mark = picture.markAt(offsetX, offsetY);
            if (mark) {
                deck.playMark(mark);
            } else {
                deck.seek(picture.frameAt(offsetX));
            }
        }
    });
    canvas.addEventListener('lostpointercapture', () => (drag = null));

    const onWheel = (event: WheelEvent): void => {
        event.preventDefault();
        const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
        if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
            scrollPixels((event.deltaX || event.deltaY) * unit);
        } else if (!event.ctrlKey && picture.hasTracksToScrollAt(event.offsetY)) {
            picture.trackList.scroller.scrollBy(0, event.deltaY * unit);
        } else {
            // A pinch comes as small steps with Ctrl.
            const speed = event.ctrlKey ? 1 / 80 : 1 / 250;
            viewport.zoom(2 ** (-event.deltaY * unit * speed), picture.frameAt(event.offsetX));
        }
    };
    canvas.addEventListener('wheel', onWheel, { passive: false });
}

/** The edge between the waveform and the lanes, which can be dragged. */
export function lanesHandle(picture: Picture): HTMLElement {
    const handle = h('div', {
        class: 'lanes-handle',
        title: 'Drag to give the lanes more or less room',
    });
    handle.addEventListener('pointerdown', (event) => handle.setPointerCapture(event.pointerId));
    handle.addEventListener('pointermove', (event) => {
        if (handle.hasPointerCapture(event.pointerId)) {
            picture.lanesLimit.set(picture.canvas.getBoundingClientRect().bottom - event.clientY);
        }
    });
    return handle;
}
