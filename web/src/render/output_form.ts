import type { Choices } from '../app/choices';
import { audioTypes } from '../model/output';
import { commandLine } from '../ui/command_line';
import { button, type Choice, clipped, fill, h, select, textInput } from '../ui/dom';
import { diagnosticView } from '../ui/notices';
import { watch } from '../ui/value';
import { openOptions, summaryOf } from './options_dialog';
import type { Order } from './order';
import { browseButton } from './path_field';

const types: Choice[] = [...audioTypes, ['rpp', 'REAPER project'], ['video', 'Video']];

/** Leaves alone a field that is being typed in. */
function showIn(field: HTMLInputElement, value: string): void {
    if (document.activeElement !== field) {
        field.value = value;
    }
}

function nameRow(choices: Choices, order: Order): HTMLElement {
    const name = textInput({ 'aria-label': 'File name', class: 'grow' }, '', (text) => {
        const { names, type } = choices.output.get();
        // As on the command line, an extension chooses the kind of file.
        const [, stem, extension = ''] = /^(.+)\.(wav|flac|ogg|opus|mp3|rpp)$/i.exec(text) ?? [];
        choices.editOutput({
            names: { ...names, [choices.targets.get().join()]: stem ?? text },
            type: extension.toLowerCase() || type,
        });
    });
    const type = select('Format', types, 'wav', (value) => choices.editOutput({ type: value }));
    watch([choices.output, choices.targets, order.description], () => {
        const count = choices.targets.get().length;
        type.value = choices.output.get().type;
        name.disabled = count !== 1;
        name.placeholder = count > 1 ? 'after each object' : (order.description.get()?.title ?? '');
        showIn(name, order.name());
    });
    return h('div', 'bar', h('span', 'lead', 'Name'), name, type);
}

function folderRow(choices: Choices, order: Order): HTMLElement {
    const folder = textInput({ 'aria-label': 'Folder', class: 'grow path' }, '', (text) =>
        choices.editOutput({ folder: text }),
    );
    watch([choices.output, order.description], () => {
        folder.placeholder = order.description.get()?.usualFolder ?? folder.placeholder;
        showIn(folder, choices.output.get().folder);
        folder.title = folder.value || folder.placeholder;
    });
    const browse = browseButton('folder', folder, () => folder.placeholder);
    return h('div', 'bar', h('span', 'lead', 'Folder'), folder, browse);
}

function editorRow(choices: Choices): HTMLElement {
    const opens = h('input', { type: 'checkbox' });
    opens.addEventListener('change', () => choices.editOutput({ opens: opens.checked }));
    const editor = textInput(
        { 'aria-label': 'Application', placeholder: 'the default application', class: 'grow' },
        '',
        () => undefined,
    );
    editor.title = 'The name or the path of a program, such as audacity';
    editor.addEventListener('change', () => choices.remember({ editor: editor.value.trim() }));
    watch([choices.output], () => (opens.checked = choices.output.get().opens));
    watch([choices.preferences], () => showIn(editor, choices.preferences.get().editor));
    return h('div', 'bar', h('label', 'bar lead', opens, 'Open in'), editor);
}

export function optionsButton(choices: Choices, order: Order): HTMLElement {
    const status = h('div');
    const summary = h('span', 'bar chosen');
    watch([order.problem], () => {
        const problem = order.problem.get();
        fill(status, problem && diagnosticView(problem));
    });
    watch([choices.output], () => fill(summary, clipped(summaryOf(choices.output.get()))));
    return h(
        'span',
        'bar grow',
        summary,
        button({}, () => openOptions(choices, status), 'Options'),
    );
}

/** Where the files go, and the command that writes the same ones. */
export function outputRows(choices: Choices, order: Order): HTMLElement[] {
    const command = h('div');
    watch([order.description, order.problem], () => {
        const [description, problem] = [order.description.get(), order.problem.get()];
        fill(
            command,
            description && commandLine(description.command),
            problem && diagnosticView(problem),
        );
    });
    return [nameRow(choices, order), folderRow(choices, order), editorRow(choices), command];
}
