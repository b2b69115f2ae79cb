import { get, json, post } from '../app/api';
import { serverState } from '../app/server_state';
import { type Diagnostic, diagnostic } from '../model/diagnostic';
import type { QueuedRender, WrittenFile } from '../model/output';
import { actionButton, button, type Child, clipped, fill, h } from '../ui/dom';
import { baseName, counted, formatTime } from '../ui/format';
import { icon } from '../ui/icons';
import { attempt, diagnosticView, notify } from '../ui/notices';
import { Value, watch } from '../ui/value';

/** More are folded away. */
const mostProblemsShown = 2;

function isOver({ state }: QueuedRender): boolean {
    return state !== 'waiting' && state !== 'rendering';
}

function outcomeOf({ state, files }: QueuedRender): string {
    const count = files.reduce((sum, file) => sum + 1 + file.sidecars.length, 0);
    const written = count > 0 ? `wrote ${counted(count, 'file')}` : 'wrote nothing';
    const words = {
        waiting: 'waiting',
        rendering: '',
        done: written,
        failed: `failed, ${written}`,
        cancelled: `cancelled, ${written}`,
    };
    return words[state];
}

function fileRows(file: WrittenFile): HTMLElement[] {
    const row = (path: string, ...facts: Child[]): HTMLElement =>
        h('div', { class: 'written', title: path }, h('span', 'clean', baseName(path)), ...facts);
    const facts = [
        formatTime(file.seconds, 1),
        file.loopSeconds !== null && `loops from ${formatTime(file.loopSeconds)}`,
        file.lufs !== null && `${file.lufs.toFixed(1)} LUFS`,
        file.lufs !== null && `true peak ${file.truePeak?.toFixed(1) ?? ''} dBTP`,
    ];
    return [
        row(file.path, h('span', 'dim', facts.filter(Boolean).join(' · '))),
        ...file.sidecars.map((sidecar) => row(sidecar)),
    ];
}

function problemsView(diagnostics: Diagnostic[]): Child[] {
    const grave = ['error', 'warning'].flatMap((s) => diagnostics.filter((d) => d.severity === s));
    const views = grave.map((problem) => diagnosticView(problem));
    const more = views.splice(mostProblemsShown);
    const summary = h('summary', 'dim', `and ${more.length} more`);
    return [...views, more.length > 0 && h('details', {}, summary, ...more)];
}

function cancelButton({ id, title }: QueuedRender): HTMLElement {
    const attributes = { class: 'quiet', 'aria-label': `Cancel ${title}`, title: 'Cancel' };
    return actionButton(attributes, () => attempt(post('renders/cancel', { id })), icon('close'));
}

/** The server's queue of renders, which every tab shows and a reload does not touch. */
export class RenderQueue {
    /** The oldest first. */
    private readonly renders = new Value<QueuedRender[]>([]);
    /** Those that this tab has ordered, and has still to tell the end of. */
    private readonly awaited = new Set<number>();
    private readonly list = h('div', { class: 'results', role: 'log', 'aria-label': 'Files' });
    private loading: Promise<unknown> = Promise.resolve();
    private seen = 0;

    constructor() {
        serverState.onChange(() => {
            if (serverState.get()?.renders !== this.seen) {
                this.loading = this.loading.then(() => this.load()).catch(() => undefined);
            }
        });
    }

    async add(order: object): Promise<void> {
        this.awaited.add((await json<{ id: number }>(post('renders', order))).id);
        this.tellOfEnds();
    }

    /** The newest first. */
    listView(): HTMLElement {
        const { list } = this;
        const clear = button('quiet', () => attempt(post('renders/clear')), 'Clear the list');
        let views = new Map<string, HTMLElement>();
        watch([this.renders], () => {
            // One that has not changed keeps its element, and so what was unfolded in it.
            const renders = this.renders.get().map((one) => [JSON.stringify(one), one] as const);
            views = new Map(renders.map(([key, one]) => [key, views.get(key) ?? this.view(one)]));
            fill(list, ...[...views.values()].reverse(), this.renders.get().some(isOver) && clear);
            this.showProgressIn(list);
        });
        serverState.onChange(() => this.showProgressIn(list));
        return list;
    }

    /** For the header, on show while any is not over. */
    progressView(): HTMLElement {
        const element = h('div', 'progress');
        watch([this.renders], () => {
            const [first, ...rest] = this.renders.get().filter((render) => !isOver(render));
            element.hidden = !first;
            const label = rest.length > 0 ? `Rendering, ${rest.length} waiting` : 'Rendering';
            fill(element, label, first && h('progress', { 'aria-label': 'Rendering' }));
            this.showProgressIn(element);
        });
        serverState.onChange(() => this.showProgressIn(element));
        return element;
    }

    private showProgressIn(element: HTMLElement): void {
        const task = this.renders.get().find(({ state }) => state === 'rendering')?.task;
        const bar = element.querySelector('progress');
        const done = serverState.get()?.tasks[task ?? ''];
        if (bar && done) {
            bar.value = done;
        }
    }

    private view(render: QueuedRender): HTMLElement {
        const { title, state, command } = render;
        return h(
            'div',
            { class: 'queued', role: 'group', 'aria-label': title },
            h(
                'div',
                { class: 'bar', title: command },
                clipped(title, 'title'),
                h('span', `grow ${state === 'failed' ? 'error' : 'dim'}`, outcomeOf(render)),
                state === 'rendering' && h('progress', { 'aria-label': `Progress of ${title}` }),
                !isOver(render) && cancelButton(render),
            ),
            ...render.files.flatMap(fileRows),
            ...problemsView(render.diagnostics),
        );
    }

    private async load(): Promise<void> {
        const revision = serverState.get()?.renders ?? 0;
        if (revision !== this.seen) {
            this.renders.set(await json(get('renders')));
            this.seen = revision;
            this.tellOfEnds();
        }
    }

    private tellOfEnds(): void {
        for (const render of this.renders.get().filter(isOver)) {
            // A notice would cover the list, which says the same.
            if (this.awaited.delete(render.id) && this.list.offsetParent === null) {
                const failure = render.diagnostics.find(({ severity }) => severity === 'error');
                notify(failure ?? diagnostic('note', `${render.title}: ${outcomeOf(render)}`));
            }
        }
    }
}
