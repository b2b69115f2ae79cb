import { h } from './dom';
import { type Tab, tabbed } from './tabs';
import type { Value } from './value';

/** Dragging it sets the height of the element below it. */
function heightHandle(target: HTMLElement): HTMLElement {
    const handle = h('div', 'handle');
    handle.addEventListener('pointerdown', (event) => handle.setPointerCapture(event.pointerId));
    handle.addEventListener('pointermove', (event) => {
        if (handle.hasPointerCapture(event.pointerId)) {
            target.style.height = `${target.getBoundingClientRect().bottom - event.clientY}px`;
        }
    });
    return handle;
}

/** The tabs under the waveform. */
export function dock(tabs: Tab[], shown: Value<string>): HTMLElement {
    const element = h('section', 'dock');
    element.append(heightHandle(element), ...tabbed(tabs, shown));
    return element;
}
