import { diagnosticOf } from '../model/diagnostic';
import { actionButton, clipped, fill, h, textInput } from '../ui/dom';
import { baseName } from '../ui/format';
import { diagnosticView } from '../ui/notices';
import { post } from './api';
import { FolderList } from './folder_list';

/** A path to type, the recent sources, and folders to walk through. */
export function sourcePicker(recent: string[], onOpened: () => void): HTMLElement {
    const status = h('div', { role: 'alert' });
    const list = new FolderList('source', ({ path, isFolder }) => (isFolder ? browse : open)(path));
    const fail = (thrown: unknown): void => fill(status, diagnosticView(diagnosticOf(thrown)));

    const open = (path: string): void => {
        fill(status, h('p', 'dim', `Reading ${baseName(path)}…`));
        post('open', { path }).then(onOpened, (thrown: unknown) => {
            fail(thrown);
            // If it is a folder, what was meant may be further down.
            list.show(path).catch(() => undefined);
        });
    };
    const browse = (path: string): void => {
        input.value = path;
        fill(status);
        list.show(path).catch(fail);
    };

    const field = { 'aria-label': 'Path', placeholder: 'Path of a source', autofocus: true };
    const input = textInput({ ...field, class: 'grow' }, '', () => fill(status));
    const form = h('form', 'bar', input, h('button', 'primary', 'Open'));
    form.addEventListener('submit', (event) => {
        event.preventDefault();
        if (input.value.trim() !== '') {
            open(input.value);
        }
    });
    browse('');

    const recentButtons = recent.map((path) =>
        actionButton(
            { class: 'entry', title: path },
            () => open(path),
            h('div', 'lines', clipped(baseName(path)), clipped(path, 'dim')),
        ),
    );
    const recentList = h('div', 'entries', ...recentButtons);
    if (recent.length === 0) {
        recentList.append(h('p', 'dim padded', 'What you open is listed here.'));
    }
    return h(
        'div',
        'picker',
        h(
            'p',
            'dim',
            'A Wwise project, SoundBanks, a folder with either, a scene or an audio file.',
        ),
        form,
        status,
        h('div', 'picker-lists', h('section', {}, h('h3', {}, 'Recent'), recentList), list.element),
    );
}
