import { h } from './dom';
import type { TabTitle } from './tabs';
import { type Value, watch } from './value';

export type ViewName = 'To do' | 'Matrix' | 'Listen' | 'Loop';

/** One way of filling the window. Its parts lie around the viewer, which all views share. */
export interface View extends TabTitle<ViewName> {
    beside?: HTMLElement;
    above?: HTMLElement;
    below?: HTMLElement;
    hasViewer: Pick<Value<boolean>, 'get' | 'onChange'>;
}

export function desk(views: View[], shown: Value<ViewName>, viewer: HTMLElement): HTMLElement {
    const main = h('main', {}, ...views.map((v) => v.above), viewer, ...views.map((v) => v.below));
    const element = h('div', 'desk', ...views.map((view) => view.beside), main);
    watch([shown, ...views.map((view) => view.hasViewer)], () => {
        for (const { name, beside, above, below, hasViewer } of views) {
            for (const part of [beside, above, below]) {
                part?.toggleAttribute('hidden', name !== shown.get());
            }
            if (name === shown.get()) {
                viewer.hidden = !hasViewer.get();
                main.classList.toggle('with-viewer', hasViewer.get());
            }
        }
    });
    return element;
}
