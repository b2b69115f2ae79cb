import type { Check, Finding, Seam } from '../model/check';
import { type Diagnostic, diagnostic, diagnosticOf } from '../model/diagnostic';
import { button, emptyState, fill, h } from '../ui/dom';
import { counted } from '../ui/format';
import { attempt, describe, notify } from '../ui/notices';
import { Value, watch } from '../ui/value';
import { get, json, post } from './api';
import { remember } from './memory';
import { serverState } from './server_state';
import { type Send, Work } from './work';
import { offerToSave } from './wwise';

export interface ServedCheck extends Check {
    command: string;
    baseline: string;
    /** The keys of its targets, with commas between. Empty is the whole source. */
    scope: string;
    serial: number;
    reading: number;
}

function announceChanges({ changes }: Check): void {
    const { mended = [], unheard = [], appeared = [] } = changes ?? {};
    const parts = [
        unheard.length > 0 &&
            `the music of ${counted(unheard.length, 'finding')} can no longer be judged`,
        mended.length > 0 && `${counted(mended.length, 'finding')} mended`,
        appeared.length > 0 && `${appeared.length} new`,
    ];
    const severity = unheard.length > 0 ? 'error' : appeared.length > 0 ? 'warning' : 'note';
    const text = parts.filter(Boolean).join(', ') || 'the same findings';
    notify(diagnostic(severity, `checked again: ${text}`));
}

function keysOf(scope: string): string[] {
    return scope.split(',').filter(Boolean);
}

/** Runs checks on the server, and keeps the one on show up to date, whichever tab changes it. */
export class Checker {
    readonly check = new Value<ServedCheck | null>(null);
    readonly work = new Work('Checking');
    /** The check on show is of an earlier reading of the source. */
    readonly isOutdated = new Value(false);
    /** Why the last check that was started gave nothing. */
    readonly failure = new Value<Diagnostic | null>(null);
    /** The scope of the check on show, or of the last visit's. */
    private readonly lastScope = new Value('');
    /** Of the check that was started last. Null until one has been. */
    private asked: string | null = null;
    /** Requests under way whose replies bring the check up to date. */
    private updates = 0;

    constructor() {
        remember('check', this.lastScope);
        watch([serverState, this.work.isRunning], () => this.followServer());
        watch([serverState, this.check], () => {
            const check = this.check.get();
            this.isOutdated.set(
                check !== null && check.reading < (serverState.get()?.source?.reading ?? 0),
            );
        });
    }

    get scope(): string {
        return this.lastScope.get();
    }

    has({ id }: Finding): boolean {
        return this.check.get()?.findings.some((finding) => finding.id === id) ?? false;
    }

    start(targets: string[]): void {
        this.run(targets.join(), async (send) => {
            await offerToSave();
            await this.fetch(targets.join(), send, 'running');
        });
    }

    /** The last visit's check, unless there has been one since the source was opened. */
    startIfNone(): void {
        const scope = this.scope;
        if (this.asked === null) {
            this.run(scope, (send) => this.fetch(scope, send));
        }
    }

    /** After a save: the check that is under way, else the one on show. A cancelled one rests. */
    repeat(): void {
        const shown = this.check.get()?.isPartial === false ? this.scope : null;
        const scope = this.work.isRunning.get() || this.failure.get() ? this.asked : shown;
        if (scope !== null) {
            this.run(scope, async (send) => {
                const check = await this.fetch(scope, send);
                if (scope === shown) {
                    announceChanges(check);
                }
            });
        }
    }

    forget(): void {
        this.work.cancel();
        this.asked = null;
        this.failure.set(null);
        this.check.set(null);
    }

    setAccepted({ id }: Finding, accepted: boolean, reason = ''): void {
        const body = { finding: id, scope: this.scope, accepted, reason, changesOnly: true };
        this.update(async () => {
            const changes = await json<ServedCheck>(post('accept', body));
            const shown = this.check.get();
            const changed = new Map(changes.findings.map((finding) => [finding.id, finding]));
            if (shown?.reading === changes.reading && shown.isPartial === changes.isPartial) {
                const findings = shown.findings.map((old) => changed.get(old.id) ?? old);
                this.adopt({ ...changes, findings });
            }
        });
    }

    readonly seamsOf = (id: string): Promise<Seam[]> =>
        json(get('matrix', { id, scope: this.scope }));

    readonly placeholder = (): HTMLElement => {
        const element = h('div', 'fill');
        const about =
            'A check finds every seam that the game can reach, and ranks those that sound wrong.';
        const start = button('primary', () => this.start([]), 'Check every seam');
        watch([this.work.isRunning, this.failure], () => {
            const failure = this.failure.get();
            fill(
                element,
                this.work.isRunning.get()
                    ? emptyState('Checking…', about)
                    : emptyState(
                          failure ? 'The check failed' : 'Not checked yet',
                          failure ? describe(failure) : about,
                          start,
                      ),
            );
        });
        return element;
    };

    private run(scope: string, steps: (send: Send) => Promise<unknown>): void {
        this.asked = scope;
        this.failure.set(null);
        this.work
            .run(async (send) => void (await steps(send)))
            .catch((thrown: unknown) => this.failure.set(diagnosticOf(thrown)));
    }

    /** `reuse` says which check of this reading will do, from a reload ago or from another tab. */
    private async fetch(
        scope: string,
        send: Send,
        reuse: 'any' | 'running' = 'any',
    ): Promise<Check> {
        for (;;) {
            try {
                const check = await json<ServedCheck>(
                    send('check', { targets: keysOf(scope), reuse }),
                );
                this.adopt(check);
                return check;
            } catch (thrown) {
                // Another tab has cancelled a check that this one was waiting for too.
                if (diagnosticOf(thrown).kind !== 'cancelled') {
                    throw thrown;
                }
            }
        }
    }

    private followServer(): void {
        const isRunning = this.work.isRunning.get();
        const shown = this.check.get();
        const scope = isRunning ? this.asked : shown?.scope;
        const served = typeof scope === 'string' && serverState.get()?.checks[scope];
        // The request that started a check brings its end.
        if (!served || this.updates > 0 || (isRunning && !served.isPartial)) {
            return;
        }
        if (scope !== shown?.scope || served.serial > shown.serial) {
            this.update(async () => {
                const check = await json<ServedCheck>(get('check', { scope }));
                if (scope === (this.work.isRunning.get() ? this.asked : this.check.get()?.scope)) {
                    this.adopt(check);
                }
            });
        }
    }

    private update(steps: () => Promise<void>): void {
        this.updates++;
        attempt(
            steps()
                .finally(() => this.updates--)
                .then(() => this.followServer()),
        );
    }

    private adopt(check: ServedCheck): void {
        const shown = this.check.get();
        if (shown?.scope !== check.scope || check.serial > shown.serial) {
            this.lastScope.set(check.scope);
            this.check.set(check);
        }
    }
}
