import { type Catalog, emptyCatalog } from '../model/catalog';
import { diagnostic } from '../model/diagnostic';
import { emptyScript } from '../model/script';
import type { Dock } from '../ui/dock';
import { baseName, counted } from '../ui/format';
import { attempt, notify } from '../ui/notices';
import { get } from './api';
import type { Checker } from './checker';
import type { Choices } from './choices';
import { type ServerState, serverState, type SourceState } from './server_state';
import type { TakeLoader } from './take_loader';

export interface Parts {
    choices: Choices;
    loader: TakeLoader;
    checker: Checker;
    dock: Dock;
}

/** A scene's start, or the only thing that there is to play. */
function obviousTargets({ start, objects }: Catalog): string[] {
    return start ? [start] : objects.length === 1 ? objects.map(([key]) => key) : [];
}

/** Brings the page in line with the server: another source, a save, or a new command line. */
export class SourceFollower {
    private last: ServerState | null = null;
    private loadingCatalog: Promise<unknown> = Promise.resolve();
    /** As it was sent. Most saves leave it the same, and a studio's takes a while to lay out. */
    private catalogText = '';

    constructor(private readonly parts: Parts) {
        serverState.onChange(() => this.follow(serverState.get()));
    }

    private follow(state: ServerState | null): void {
        const last = this.last;
        this.last = state;
        if (!state?.source) {
            return;
        }
        if (state.source.opening !== last?.source?.opening) {
            this.takeOpening();
        } else if (state.source.reading !== last.source.reading) {
            this.takeSave(state.source);
        }
        if (state.shown.serial !== last?.shown.serial) {
            attempt(this.takeCommandLine(state.shown));
        }
    }

    private async loadCatalog(): Promise<void> {
        const { choices } = this.parts;
        const reading = this.last?.source?.reading;
        const text = await (await get('catalog')).text();
        if (reading === this.last?.source?.reading && text !== this.catalogText) {
            this.catalogText = text;
            // A selected object that has gone stays selected: a sync may bring it back.
            choices.catalog.set(JSON.parse(text) as Catalog);
        }
    }

    private takeOpening(): void {
        const { choices, loader, checker, dock } = this.parts;
        checker.forget();
        choices.targets.set([]);
        choices.script.set(emptyScript());
        choices.catalog.set(emptyCatalog);
        this.catalogText = '';
        loader.drivers.set({ names: [], assumed: [] });
        dock.shown.set('Render');
        this.loadingCatalog = this.loadCatalog();
        attempt(this.loadingCatalog);
    }

    private takeSave({ saved }: SourceState): void {
        this.parts.loader.refresh();
        this.loadingCatalog = this.loadCatalog();
        attempt(this.loadingCatalog);
        // The waveform comes first: a check takes both cores.
        void this.parts.loader.work.idle().then(() => this.parts.checker.repeat());
        if (saved.length > 0) {
            const what = saved.length > 1 ? counted(saved.length, 'file') : baseName(saved.join());
            notify(diagnostic('note', `read ${what} again`));
        }
    }

    private async takeCommandLine(shown: ServerState['shown']): Promise<void> {
        const { choices, checker, dock } = this.parts;
        const preferences = choices.loadPreferences();
        attempt(preferences);
        await Promise.allSettled([this.loadingCatalog, preferences]);
        if (shown.serial !== this.last?.shown.serial) {
            return;
        }
        const catalog = choices.catalog.get();
        const isScene = this.last.source?.kind === 'scene';
        // A scene comes round within seconds, which leaves no time to move a fader.
        const usual = choices.preferences.get().length || (isScene ? '3m' : '');
        const length = shown.script.length || (shown.script.loops ? '' : usual);
        choices.script.set({ ...shown.script, length });
        choices.targets.set(shown.targets.length > 0 ? shown.targets : obviousTargets(catalog));
        if (shown.check) {
            checker.start(shown.targets);
            dock.shown.set('Findings');
        } else if (isScene) {
            dock.shown.set('Layers');
        }
    }
}
