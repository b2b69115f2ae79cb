import { type Catalog, emptyCatalog } from '../model/catalog';
import { diagnosticOf } from '../model/diagnostic';
import { type GameLog, noLog, type Output, playingOptions, usualOutput } from '../model/output';
import { emptyScript, finishedPart, type Script } from '../model/script';
import { notify } from '../ui/notices';
import { Value, watch } from '../ui/value';
import { get, json, post } from './api';

export interface Preferences {
    editor: string;
    length: string;
    recentSources: string[];
}

/** What there is to choose from, and what the user has chosen. */
export class Choices {
    readonly catalog = new Value<Catalog>(emptyCatalog);
    /** Keys of objects. The last is the one on show. */
    readonly targets = new Value<string[]>([]);
    readonly script = new Value<Script>(emptyScript());
    readonly log = new Value<GameLog>(noLog);
    readonly output = new Value<Output>(usualOutput);
    readonly preferences = new Value<Preferences>({ editor: '', length: '', recentSources: [] });
    /** Settles once the server has all that was to be remembered. */
    saving: Promise<unknown> = Promise.resolve();

    /** Changes whenever performance() does, but for its targets. */
    readonly performanceText = new Value('');

    constructor() {
        watch([this.script, this.log, this.output], () =>
            this.performanceText.set(JSON.stringify({ ...this.performance(), onlyFor: [] })),
        );
    }

    editScript(edit: (script: Script) => void): void {
        const script = structuredClone(this.script.get());
        edit(script);
        this.script.set(script);
    }

    /** Keeps the length. */
    clearScript(): void {
        this.script.set(emptyScript(this.script.get().length));
        this.log.set(noLog);
    }

    editOutput(change: Partial<Output>): void {
        this.output.set({ ...this.output.get(), ...change });
    }

    /** How the targets are to be played, as the server takes it. */
    performance(): object {
        return {
            script: finishedPart(this.script.get()),
            onlyFor: this.targets.get(),
            options: playingOptions(this.log.get(), this.output.get()),
        };
    }

    async loadPreferences(): Promise<void> {
        this.preferences.set(await json(get('preferences')));
    }

    remember(change: Partial<Pick<Preferences, 'editor' | 'length'>>): void {
        const save = async (): Promise<void> =>
            this.preferences.set(await json(post('preferences', change)));
        this.saving = this.saving
            .then(save)
            .catch((thrown: unknown) => notify(diagnosticOf(thrown)));
    }
}
