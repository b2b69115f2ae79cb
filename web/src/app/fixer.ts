import type { Finding } from '../model/check';
import { type Diagnostic, diagnostic, diagnosticOf } from '../model/diagnostic';
import { baseName, counted } from '../ui/format';
import { attempt } from '../ui/notices';
import { Value } from '../ui/value';
import { get, json } from './api';
import { serverState } from './server_state';
import { type Send, Work } from './work';

interface FixReply {
    cures: number;
    /** How many of them a running Wwise made. */
    inWwise: number;
    isSaved: boolean;
    files: string[];
}

function filesText(verb: string, files: string[]): string {
    const isProject = serverState.get()?.source?.kind === 'project';
    const advice = isProject ? '; if Wwise has the project open, let it reload' : '';
    return `${verb} ${files.map(baseName).join(' and ')}${advice}`;
}

function outcomeOf({ cures, inWwise, isSaved, files }: FixReply): Diagnostic {
    const parts = [
        cures === 0 && 'no cure holds together with the others, so nothing was changed',
        inWwise > 0 && `Wwise has made ${counted(inWwise, 'cure')}, as one step of its Undo`,
        files.length > 0 && filesText('edited', files),
        !isSaved && 'save the project to hear it',
    ];
    return diagnostic(cures > 0 ? 'note' : 'warning', parts.filter(Boolean).join('; '));
}

/** Applies cures to the user's files, and takes them back. */
export class Fixer {
    readonly work = new Work('Applying');
    /** What Undo takes back. Null if there is nothing, and empty if it has no name. */
    readonly lastFix = new Value<string | null>(null);
    /** Of the last thing that this tab did to the files. */
    readonly outcome = new Value<Diagnostic | null>(null);

    constructor() {
        let reading: number | undefined;
        let opening: number | undefined;
        serverState.onChange(() => {
            if (opening !== serverState.get()?.source?.opening) {
                opening = serverState.get()?.source?.opening;
                this.outcome.set(null);
            }
            const now = serverState.get()?.source?.reading;
            if (now !== reading) {
                reading = now;
                const asking = json<{ lastFix: string | null }>(get('fix'));
                attempt(asking.then(({ lastFix }) => reading === now && this.lastFix.set(lastFix)));
            }
        });
    }

    apply({ id, changes, advice }: Finding): void {
        const body = { findings: [id], changes, unverified: advice !== '' };
        this.run(async (send) => outcomeOf(await json(send('fix', body))));
    }

    applyAll(): void {
        this.run(async (send) => outcomeOf(await json(send('fix', { all: true }))));
    }

    undo(): void {
        this.run(async (send) => {
            const { files } = await json<{ files: string[] }>(send('undo', {}));
            return diagnostic('note', filesText('restored', files));
        });
    }

    private run(steps: (send: Send) => Promise<Diagnostic>): void {
        if (!this.work.isRunning.get()) {
            this.outcome.set(null);
            this.work
                .run(async (send) => this.outcome.set(await steps(send)))
                .catch((thrown: unknown) => this.outcome.set(diagnosticOf(thrown)));
        }
    }
}
