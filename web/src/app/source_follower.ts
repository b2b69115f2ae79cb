import { type Catalog, emptyCatalog } from '../model/catalog';
import { diagnostic } from '../model/diagnostic';
import { baseName, counted } from '../ui/format';
import { attempt, notify } from '../ui/notices';
import { Value } from '../ui/value';
import type { ViewName } from '../ui/views';
import { get } from './api';
import type { Checker } from './checker';
import type { Choices } from './choices';
import { forgetSource, recallSource, remember } from './memory';
import { type ServerState, serverState, type SourceState } from './server_state';
import type { TakeLoader } from './take_loader';

export interface Parts {
    choices: Choices;
    loader: TakeLoader;
    checker: Checker;
    view: Value<ViewName>;
    /** Of the dock under the waveform. */
    dockTab: Value<string>;
}

/** A scene's start, or the only thing that there is to play. */
function obviousTargets({ start, objects }: Catalog): string[] {
    return start ? [start] : objects.length === 1 ? objects.map(([key]) => key) : [];
}

/** Brings the page in line with the server: another source, a save, or a new command line. */
export class SourceFollower {
    /** Until then, what the user had chosen for the source is not back. */
    readonly isReady = new Value(false);
    private last: ServerState | null = null;
    private opening: Promise<unknown> = Promise.resolve();
    /** As it was sent. Most saves leave it the same, and a studio's takes a while to lay out. */
    private catalogText = '';
    /** The id of the last one, which a reload must not carry out again. Empty on a first visit. */
    private readonly commandLine = new Value('');

    constructor(private readonly parts: Parts) {
        const { choices, view, dockTab } = parts;
        remember('commandLine', this.commandLine);
        remember('targets', choices.targets);
        remember('script', choices.script);
        remember('view', view);
        remember('dock', dockTab);
        serverState.onChange(() => this.follow(serverState.get()));
        view.onChange(() => this.checkIfInSight());
    }

    private follow(state: ServerState | null): void {
        const last = this.last;
        this.last = state;
        if (!state?.source) {
            return;
        }
        const isNewSource = state.source.opening !== last?.source?.opening;
        if (isNewSource) {
            this.takeOpening(state.source);
        } else if (state.source.reading !== last.source?.reading) {
            this.takeSave(state.source);
        }
        if (isNewSource || state.shown.id !== last.shown.id) {
            attempt(this.takeCommandLine(state.shown));
        }
    }

    private async loadCatalog(): Promise<void> {
        const { choices } = this.parts;
        const opening = this.last?.source?.opening;
        const reading = this.last?.source?.reading;
        const text = await (await get('catalog')).text();
        const isFirst = this.catalogText === '' && opening === this.last?.source?.opening;
        if ((isFirst || reading === this.last?.source?.reading) && text !== this.catalogText) {
            this.catalogText = text;
            // A selected object that has gone stays selected: a sync may bring it back.
            choices.catalog.set(JSON.parse(text) as Catalog);
        }
    }

    private takeOpening(source: SourceState): void {
        const { choices, loader, checker } = this.parts;
        this.isReady.set(false);
        forgetSource();
        checker.forget();
        loader.forget();
        choices.catalog.set(emptyCatalog);
        this.catalogText = '';
        loader.drivers.set({ names: [], assumed: [] });
        this.opening = this.loadCatalog().then(async () => {
            if (source.opening === this.last?.source?.opening) {
                await recallSource(source);
            }
        });
        attempt(this.opening);
    }

    private takeSave({ saved }: SourceState): void {
        this.parts.loader.refresh();
        attempt(this.loadCatalog());
        // The waveform comes first: a check takes both cores.
        void this.parts.loader.work.idle().then(() => this.parts.checker.repeat());
        if (saved.length > 0) {
            const what = saved.length > 1 ? counted(saved.length, 'file') : baseName(saved.join());
            notify(diagnostic('note', `read ${what} again`));
        }
    }

    private async takeCommandLine(shown: ServerState['shown']): Promise<void> {
        const preferences = this.parts.choices.loadPreferences();
        attempt(preferences);
        const opening = this.opening;
        await Promise.allSettled([opening, preferences]);
        if (shown.id !== this.last?.shown.id || opening !== this.opening) {
            return;
        }
        if (this.commandLine.get() === '') {
            this.startAfresh();
        }
        if (this.commandLine.get() !== shown.id) {
            this.commandLine.set(shown.id);
            this.carryOut(shown);
        }
        this.isReady.set(true);
        this.checkIfInSight();
    }

    private startAfresh(): void {
        const { choices, view, dockTab } = this.parts;
        choices.targets.set(obviousTargets(choices.catalog.get()));
        if (this.last?.source?.kind === 'scene') {
            // A scene comes round within seconds, which leaves no time to move a fader.
            choices.editScript((script) => (script.length = '3m'));
            view.set('Listen');
            dockTab.set('Layers');
        }
    }

    private carryOut({ targets, script, hasScript, check }: ServerState['shown']): void {
        const { choices, checker, view } = this.parts;
        if (hasScript) {
            const isScene = this.last?.source?.kind === 'scene';
            const length = script.length || (isScene && !script.loops ? '3m' : '');
            choices.script.set({ ...script, length });
        }
        if (targets.length > 0) {
            choices.targets.set(targets);
        }
        if (check) {
            checker.start(targets);
            view.set('To do');
        } else if (hasScript || targets.length > 0) {
            view.set('Listen');
        }
    }

    /** A check takes every core, so it waits while the user only listens. */
    private checkIfInSight(): void {
        const { view, checker } = this.parts;
        if (this.isReady.get() && (view.get() === 'To do' || view.get() === 'Matrix')) {
            checker.startIfNone();
        }
    }
}
