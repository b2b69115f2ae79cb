import type { CheckBackend } from '../check/backend';
import { checkSummary, verdictTag } from '../check/verdicts';
import type { Check, Finding, Seam } from '../model/check';
import { diagnostic } from '../model/diagnostic';
import { commandLine } from '../ui/command_line';
import { button, emptyState, fill, h } from '../ui/dom';
import { counted } from '../ui/format';
import { attempt, notify } from '../ui/notices';
import { Value, watch } from '../ui/value';
import { get, json, post } from './api';
import { serverState } from './server_state';
import type { TakeLoader } from './take_loader';
import { type Send, Work } from './work';
import { offerToSave, revealButton } from './wwise';

interface ServedCheck extends Check {
    command: string;
    baseline: string;
}

function announceChanges(before: Check, after: Check): void {
    const missingFrom = (a: Check, b: Check): number => {
        const ids = new Set(b.findings.map((finding) => finding.id));
        return a.findings.filter((finding) => !ids.has(finding.id)).length;
    };
    const [gone, added] = [missingFrom(before, after), missingFrom(after, before)];
    const changes = `${counted(gone, 'finding')} gone, ${added} new`;
    const message = `checked again: ${gone + added > 0 ? changes : 'the same findings'}`;
    notify(diagnostic(added > 0 ? 'warning' : 'note', message));
}

/** Runs checks on the server, and keeps the last one up to date. */
export class Checker implements CheckBackend {
    readonly check = new Value<Check | null>(null);
    readonly work = new Work('Checking');
    private served?: ServedCheck;
    /** What the check on show is of. No targets is the whole source. */
    private readonly checked = new Value<{ targets: string[]; reading?: number } | null>(null);
    /** Of the check that was started last. */
    private targets: string[] = [];

    constructor(private readonly loader: TakeLoader) {}

    start(targets: string[]): void {
        this.run(targets, async (send) => {
            await offerToSave();
            await this.fetch(targets, send);
        });
    }

    /** After a save: the check that is under way, else the one on show. A cancelled one rests. */
    repeat(): void {
        const targets = this.work.isRunning.get() ? this.targets : this.checked.get()?.targets;
        const before = targets === this.checked.get()?.targets && this.served;
        if (targets) {
            this.run(targets, async (send) => {
                const check = await this.fetch(targets, send);
                this.loader.refreshSeam();
                if (before) {
                    announceChanges(before, check);
                }
            });
        }
    }

    forget(): void {
        this.work.cancel();
        this.checked.set(null);
        this.served = undefined;
        this.check.set(null);
    }

    toggleAccepted({ id, accepted }: Finding): void {
        const body = { finding: id, accepted: !accepted, changesOnly: true };
        const merge = (changes: ServedCheck): void => {
            const changed = new Map(changes.findings.map((finding) => [finding.id, finding]));
            const findings = this.served?.findings.map((old) => changed.get(old.id) ?? old);
            if (findings) {
                this.adopt({ ...changes, findings });
            }
        };
        attempt(json<ServedCheck>(post('accept', body)).then(merge));
    }

    readonly seamsOf = (id: string): Promise<Seam[]> => json(get('matrix', { id }));

    readonly hear = (seam: Seam): void => this.loader.hearSeam(seam.id);

    readonly actionsFor = (finding: Finding): HTMLElement[] => [
        ...revealButton(finding),
        button(
            { title: `Writes ${this.served?.baseline ?? ''} (A)` },
            () => this.toggleAccepted(finding),
            finding.accepted ? 'Stop accepting' : 'Accept',
        ),
    ];

    readonly placeholder = (): HTMLElement => {
        const element = h('div', 'fill');
        const about =
            'A check finds every seam that the game can reach, and ranks those that sound wrong.';
        const start = button('primary', () => this.start([]), 'Check every seam');
        const waiting = emptyState('Not checked yet', about, start);
        const checking = emptyState('Checking…', 'You can go on listening meanwhile.');
        watch([this.work.isRunning], () =>
            fill(element, this.work.isRunning.get() ? checking : waiting),
        );
        return element;
    };

    /** The counts, and the command that does the same. */
    summaryView(): HTMLElement {
        const element = h('div', 'bar check-bar');
        const outdated = verdictTag('warning', 'from before the last save');
        watch([this.checked, serverState], () => {
            outdated.hidden = this.checked.get()?.reading === serverState.get()?.source?.reading;
        });
        watch([this.check], () => {
            const check = this.served;
            fill(
                element,
                ...(check ? [commandLine(check.command), outdated, checkSummary(check)] : []),
            );
        });
        return element;
    }

    private run(targets: string[], steps: (send: Send) => Promise<void>): void {
        this.targets = targets;
        attempt(this.work.run(steps));
    }

    private async fetch(targets: string[], send: Send): Promise<Check> {
        const reading = serverState.get()?.source?.reading;
        const check = await json<ServedCheck>(send('check', { targets }));
        this.checked.set({ targets, reading });
        this.adopt(check);
        return check;
    }

    private adopt(check: ServedCheck): void {
        this.served = check;
        this.check.set(check);
    }
}
