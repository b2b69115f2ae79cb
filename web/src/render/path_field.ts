import { FolderList, type PathKind } from '../app/folder_list';
import { diagnosticOf } from '../model/diagnostic';
import { openDialog } from '../ui/dialog';
import { actionButton, fill, h, textInput } from '../ui/dom';
import { icon } from '../ui/icons';
import { diagnosticView } from '../ui/notices';

/** A dialog to walk the folders in, from `start` or else from the home folder. */
export function choosePath(kind: PathKind, start: string, onChosen: (path: string) => void): void {
    const status = h('div', { role: 'alert' });
    const choose = (path: string): void => {
        dialog.close();
        onChosen(path);
    };
    const browse = async (path: string): Promise<void> => {
        const typed = input.value;
        const full = await list.show(path);
        fill(status);
        if (kind === 'folder' && input.value === typed) {
            input.value = full;
        }
    };
    const fail = (thrown: unknown): void => fill(status, diagnosticView(diagnosticOf(thrown)));
    const list = new FolderList(kind, ({ path, isFolder }) =>
        isFolder ? void browse(path).catch(fail) : choose(path),
    );
    const attributes = { 'aria-label': 'Path', placeholder: `Path of a ${kind}`, class: 'grow' };
    const input = textInput({ ...attributes, autofocus: true }, '', () => fill(status));
    const form = h('form', 'bar', input, h('button', 'primary', 'Choose'));
    form.addEventListener('submit', (event) => {
        event.preventDefault();
        if (input.value.trim() !== '') {
            choose(input.value.trim());
        }
    });
    const dialog = openDialog(`Choose a ${kind}`, h('div', 'picker', form, status, list.element));
    const folder = kind === 'folder' ? start : start.replace(/[^\\/]*$/, '');
    browse(folder)
        .catch(() => browse(''))
        .catch(fail);
}

/** The button beside a field for a path. It fills the field as typing would. */
export function browseButton(
    kind: PathKind,
    field: HTMLInputElement,
    usual = (): string => '',
): HTMLElement {
    const label = `Choose a ${kind}`;
    const run = (): void =>
        choosePath(kind, field.value || usual(), (path) => {
            field.value = path;
            field.dispatchEvent(new Event('input'));
        });
    return actionButton({ 'aria-label': label, title: label }, run, icon('folder'));
}
