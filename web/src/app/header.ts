import { openDialog } from '../ui/dialog';
import { clipped, fill, h } from '../ui/dom';
import { baseName } from '../ui/format';
import { icon } from '../ui/icons';
import { addCommands, commandButton, startKeys } from '../ui/keys';
import { brand } from '../ui/brand';
import { watch } from '../ui/value';
import { serverState } from './server_state';
import type { Parts } from './source_follower';
import { sourcePicker } from './source_picker';
import type { Work } from './work';

function sourceButton({ choices }: Parts): HTMLElement[] {
    const run = (): void => {
        const { recentSources } = choices.preferences.get();
        const dialog: HTMLDialogElement = openDialog(
            'Open a source',
            sourcePicker(recentSources, () => dialog.close()),
        );
    };
    const open = { key: 'Ctrl+O', label: 'Open a source', run };
    addCommands('Page', [open]);
    const name = h('span', 'clipped');
    const path = h('span', 'dim grow bar');
    const element = commandButton(open, icon('folder'), name);
    element.classList.add('source');
    watch([serverState], () => {
        const source = serverState.get()?.source;
        element.hidden = !source;
        name.textContent = baseName(source?.path ?? '');
        fill(path, source && clipped(source.path));
        document.title = source ? `${baseName(source.path)} – Segue` : 'Segue';
    });
    return [element, path];
}

function checkButtons({ choices, checker, view }: Parts): HTMLElement {
    const check = (targets: string[]): void => {
        checker.start(targets);
        view.set(view.get() === 'Matrix' ? 'Matrix' : 'To do');
    };
    const selection = {
        key: 'C',
        label: 'Check the selection',
        run: () => check(choices.targets.get()),
    };
    const everything = { key: 'E', label: 'Check everything', run: () => check([]) };
    addCommands('Check', [selection, everything]);
    const selectionButton = commandButton(selection, 'Check selection');
    const element = h(
        'div',
        'joined',
        selectionButton,
        commandButton(everything, 'Check everything'),
    );
    watch([choices.targets, serverState, view], () => {
        selectionButton.disabled = choices.targets.get().length === 0;
        selectionButton.hidden = view.get() !== 'Listen';
        element.hidden = !serverState.get()?.source;
    });
    return element;
}

export function header(
    parts: Parts,
    views: HTMLElement,
    works: Pick<Work, 'progressView'>[],
): HTMLElement {
    const [name, path] = sourceButton(parts);
    return h(
        'header',
        'top',
        brand(),
        name,
        views,
        path,
        ...works.map((work) => work.progressView()),
        checkButtons(parts),
        startKeys(),
    );
}
