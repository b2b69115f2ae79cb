import type { Finding } from '../model/check';
import { diagnostic } from '../model/diagnostic';
import { baseName, counted } from '../ui/format';
import { attempt, notify } from '../ui/notices';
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

function announce({ cures, inWwise, isSaved, files }: FixReply): void {
    const parts = [
        cures === 0 && 'no cure holds together with the others, so nothing was changed',
        inWwise > 0 && `Wwise has made ${counted(inWwise, 'cure')}, as one step of its Undo`,
        files.length > 0 && filesText('edited', files),
        !isSaved && 'save the project to hear it',
    ];
    notify(diagnostic(cures > 0 ? 'note' : 'warning', parts.filter(Boolean).join('; ')));
}

/** Applies cures to the user's files, and takes them back. */
export class Fixer {
    readonly work = new Work('Applying');
    /** What Undo takes back. Null if there is nothing, and empty if it has no name. */
    readonly lastFix = new Value<string | null>(null);

    constructor() {
        let reading: number | undefined;
        serverState.onChange(() => {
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
        this.run(async (send) => announce(await json(send('fix', body))));
    }

    applyAll(): void {
        this.run(async (send) => announce(await json(send('fix', { all: true }))));
    }

    undo(): void {
        this.run(async (send) => {
            const { files } = await json<{ files: string[] }>(send('undo', {}));
            notify(diagnostic('note', filesText('restored', files)));
        });
    }

    private run(steps: (send: Send) => Promise<void>): void {
        if (!this.work.isRunning.get()) {
            attempt(this.work.run(steps));
        }
    }
}
