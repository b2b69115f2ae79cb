import { button, h } from '../ui/dom';
import { icon } from '../ui/icons';
import { Value, watch } from '../ui/value';
import { post } from './api';
import { serverState } from './server_state';

/** Sends a request that can be followed and cancelled. */
export type Send = (path: string, body: object) => Promise<Response>;

/** One kind of slow work, of which only the latest counts: starting it cancels the one before. */
export class Work {
    readonly isRunning = new Value(false);
    private readonly running = new Value<{ task: string; abort: AbortController } | null>(null);
    private latest: Promise<unknown> = Promise.resolve();

    constructor(private readonly label: string) {
        this.running.onChange(() => this.isRunning.set(this.running.get() !== null));
    }

    /** Once it is cancelled, its requests throw, and that is not reported. */
    async run(steps: (send: Send) => Promise<void>): Promise<void> {
        this.cancel();
        const running = { task: crypto.randomUUID(), abort: new AbortController() };
        const { task, abort } = running;
        this.running.set(running);
        try {
            this.latest = steps((path, body) => post(path, { ...body, task }, abort.signal));
            await this.latest;
        } catch (thrown) {
            if (!abort.signal.aborted) {
                throw thrown;
            }
        } finally {
            if (this.running.get() === running) {
                this.running.set(null);
            }
        }
    }

    /** Settles when what is running now has ended, in whichever way. */
    async idle(): Promise<void> {
        await Promise.allSettled([this.latest]);
    }

    cancel(): void {
        const running = this.running.get();
        if (running) {
            running.abort.abort();
            this.running.set(null);
            // If the server has gone, so has the work.
            post('cancel', { task: running.task }).catch(() => undefined);
        }
    }

    /** A bar and a Cancel button, on show while it runs. */
    progressView(): HTMLElement {
        const bar = h('progress', { 'aria-label': this.label });
        const label = `Cancel ${this.label.toLowerCase()}`;
        const attributes = { class: 'quiet', 'aria-label': label, title: label };
        const cancel = button(attributes, () => this.cancel(), icon('close'));
        const element = h('div', 'progress', this.label, bar, cancel);
        watch([this.running, serverState], () => {
            const done = serverState.get()?.tasks[this.running.get()?.task ?? ''];
            element.hidden = !this.running.get();
            // A check stays at 0 while it searches.
            if (!done) {
                bar.removeAttribute('value');
            } else {
                bar.value = done;
            }
        });
        return element;
    }
}
