import { button, h } from './dom';
import { addCommands } from './keys';
import { Value, watch } from './value';

export interface Tab {
    name: string;
    panel: HTMLElement;
    /** Shown beside the name unless it is 0. */
    count?: Value<number>;
    isOffered?: Value<boolean>;
}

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
export class Dock {
    readonly element = h('section', 'dock');
    readonly shown: Value<string>;

    constructor(tabs: Tab[], beside: HTMLElement) {
        this.shown = new Value(tabs[0]?.name ?? '');
        const buttons = tabs.map((tab, index) => this.tabButton(tab, String(index + 1)));
        this.element.append(
            heightHandle(this.element),
            h('header', {}, h('div', { role: 'tablist' }, ...buttons), beside),
            ...tabs.map((tab) => tab.panel),
        );
    }

    private tabButton(tab: Tab, key: string): HTMLElement {
        const { name, panel, count = new Value(0), isOffered = new Value(true) } = tab;
        const run = (): void => this.shown.set(isOffered.get() ? name : this.shown.get());
        addCommands('Page', [{ key, label: `Show ${name}`, run }]);
        const badge = h('span', 'badge');
        const element = button({ role: 'tab', title: `${name} (${key})` }, run, name, badge);
        panel.classList.add('panel');
        panel.setAttribute('role', 'tabpanel');
        watch([this.shown, count, isOffered], () => {
            element.hidden = !isOffered.get();
            element.setAttribute('aria-selected', String(this.shown.get() === name));
            panel.hidden = this.shown.get() !== name;
            badge.textContent = count.get() > 0 ? count.get().toLocaleString('en') : '';
        });
        return element;
    }
}
