import type { Description } from '../model/output';
import { finishedPart, type Script } from '../model/script';
import { Order } from '../render/order';
import { optionsButton, outputRows } from '../render/output_form';
import { RenderQueue } from '../render/queue';
import { scriptRemarks } from '../render/remarks';
import { ScriptForm } from '../render/script_form';
import { actionButton, button, h } from '../ui/dom';
import { addCommands } from '../ui/keys';
import { attempt } from '../ui/notices';
import { watch } from '../ui/value';
import type { Deck } from '../viewer/deck';
import { markerList } from '../viewer/marker_list';
import { json, post } from './api';
import type { Choices } from './choices';
import { remember } from './memory';
import type { TakeLoader } from './take_loader';
import { offerToSave, saveAsEventButton } from './wwise';

function download(name: string, text: string): void {
    const href = URL.createObjectURL(new Blob([text], { type: 'application/toml' }));
    h('a', { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The script, the files to make of it, and the markers of the take on show. */
export class RenderPanel {
    readonly element: HTMLElement;
    readonly work = new RenderQueue();
    private readonly order: Order;
    private isOrdering = false;

    constructor(
        private readonly choices: Choices,
        loader: TakeLoader,
        deck: Deck,
    ) {
        remember('log', choices.log);
        remember('output', choices.output);
        this.order = new Order(choices);
        const form = new ScriptForm(choices, loader, scriptRemarks(choices, this.order, deck));
        this.element = h(
            'div',
            'render',
            h(
                'section',
                'column script',
                h('h3', {}, 'Script', ...this.scriptButtons()),
                form.element,
            ),
            h(
                'section',
                'column output',
                h('h3', {}, 'File', optionsButton(choices, this.order), this.renderButton()),
                h('div', 'output-form', ...outputRows(choices, this.order), this.work.listView()),
            ),
            markerList(deck),
        );
        // The game may have written more of its log meanwhile.
        addEventListener('focus', () => choices.log.get().path !== '' && loader.refresh());
        const run = (event: KeyboardEvent): void => attempt(this.start(event.repeat));
        addCommands('Page', [{ key: 'Ctrl+Enter', label: 'Render to a file', run }]);
    }

    private renderButton(): HTMLElement {
        const attributes = { class: 'primary', title: 'Ctrl+Enter' };
        const element = actionButton(attributes, () => attempt(this.start()));
        watch([this.choices.targets], () => {
            const count = this.choices.targets.get().length;
            element.textContent = count > 1 ? `Render ${count} files` : 'Render';
            element.disabled = count === 0;
        });
        return element;
    }

    private async start(isRepeat = false): Promise<void> {
        if (isRepeat || this.isOrdering || this.choices.targets.get().length === 0) {
            return;
        }
        // A field that is still being typed in has not been remembered yet.
        (document.activeElement as HTMLElement | null)?.blur();
        const body = this.order.body();
        const { length } = this.choices.script.get();
        this.isOrdering = true;
        try {
            await this.choices.saving;
            await offerToSave();
            const { replaces } = await json<Description>(post('command', body));
            if (replaces === null || confirm(`Replace ${replaces}? Segue did not write it.`)) {
                await this.work.add(body);
                // For Render and open, in Wwise's menu.
                this.choices.remember({ length });
            }
        } finally {
            this.isOrdering = false;
        }
    }

    private scriptButtons(): HTMLElement[] {
        const { choices } = this;
        const chooser = h('input', { type: 'file', accept: '.toml', hidden: true });
        const load = async (file: File): Promise<void> => {
            const body = { name: file.name, text: await file.text() };
            chooser.value = '';
            choices.script.set(await json<Script>(post('script', body)));
        };
        chooser.addEventListener('change', () => [...(chooser.files ?? [])].map(load).map(attempt));
        const save = async (): Promise<void> => {
            // It is saved whole, since it may serve other objects too.
            const body = {
                targets: choices.targets.get(),
                script: finishedPart(choices.script.get()),
            };
            download('script.toml', (await json<Description>(post('command', body))).script);
        };
        const saveButton = actionButton('quiet', () => attempt(save()), 'Save');
        watch([choices.targets], () => (saveButton.disabled = choices.targets.get().length === 0));
        const loadButton = button('quiet', () => chooser.click(), 'Load');
        const clearButton = button('quiet', () => choices.clearScript(), 'Clear');
        return [
            h('span', 'grow'),
            saveAsEventButton(choices),
            saveButton,
            loadButton,
            clearButton,
            chooser,
        ];
    }
}
