import type { Choices } from '../app/choices';
import { noLog } from '../model/output';
import { clipped, fill, h, textInput } from '../ui/dom';
import { baseName } from '../ui/format';
import { watch } from '../ui/value';
import { removeButton } from './script_rows';

/** On show while a game's log is followed. */
export function logRow({ log }: Choices): HTMLElement {
    const field = (key: 'offset' | 'fps', label: string, title: string): HTMLInputElement =>
        textInput(
            { 'aria-label': label, title, class: key === 'fps' ? 'short' : 'medium' },
            '',
            (text) => log.set({ ...log.get(), [key]: text }),
        );
    const offset = field('offset', 'Start in the log', 'The time in the log at which to start');
    const fps = field('fps', 'Frame rate of the log', 'Needed for timecode');
    const name = h('span', 'bar grow log-name');
    const remove = removeButton({ label: 'the log', remove: () => log.set(noLog) });
    const element = h(
        'div',
        'bar script-row',
        h('span', 'lead', 'Log'),
        name,
        'from',
        offset,
        fps,
        'fps',
        remove,
    );
    watch([log], () => {
        const { path } = log.get();
        element.hidden = path === '';
        fill(name, Object.assign(clipped(baseName(path).replace(/["']$/, '')), { title: path }));
        offset.value = log.get().offset;
        fps.value = log.get().fps;
    });
    return element;
}
