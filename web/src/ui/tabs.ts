import { button, h } from './dom';
import { addCommands } from './keys';
import { Value, watch } from './value';

export interface TabTitle<Name extends string = string> {
    name: Name;
    /** The key that shows it. */
    key?: string;
    /** Shown beside the name unless it is 0. */
    count?: Value<number>;
    isOffered?: Value<boolean>;
}

function tabButton<Name extends string>(tab: TabTitle<Name>, shown: Value<Name>): HTMLElement {
    const { name, key, count = new Value(0), isOffered = new Value(true) } = tab;
    const run = (): void => shown.set(isOffered.get() ? name : shown.get());
    if (key) {
        addCommands('Page', [{ key, label: `Show ${name}`, run }]);
    }
    const badge = h('span', 'badge');
    const element = button({ role: 'tab', title: key && `${name} (${key})` }, run, name, badge);
    watch([shown, count, isOffered], () => {
        element.hidden = !isOffered.get();
        element.setAttribute('aria-selected', String(shown.get() === name));
        badge.textContent = count.get() > 0 ? count.get().toLocaleString('en') : '';
    });
    return element;
}

export function tabList<Name extends string>(
    tabs: TabTitle<Name>[],
    shown: Value<Name>,
): HTMLElement {
    return h('div', { role: 'tablist' }, ...tabs.map((tab) => tabButton(tab, shown)));
}

export interface Tab extends TabTitle {
    panel: HTMLElement;
}

/** The titles above whichever panel is shown. */
export function tabbed(tabs: Tab[], shown: Value<string>): HTMLElement[] {
    for (const { name, panel } of tabs) {
        panel.classList.add('panel');
        panel.setAttribute('role', 'tabpanel');
        watch([shown], () => (panel.hidden = shown.get() !== name));
    }
    return [h('header', 'tabs', tabList(tabs, shown)), ...tabs.map((tab) => tab.panel)];
}
