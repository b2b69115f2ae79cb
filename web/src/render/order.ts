import { json, post } from '../app/api';
import type { Choices } from '../app/choices';
import { type Diagnostic, diagnostic, diagnosticOf, Failure } from '../model/diagnostic';
import { type Description, renderOptions } from '../model/output';
import { debounced, Value, watch } from '../ui/value';

/** What the Render button would send, and what the server makes of that. */
export class Order {
    readonly description = new Value<Description | null>(null);
    /** Why there is no description. */
    readonly problem = new Value<Diagnostic | null>(null);
    private requests = 0;

    constructor(private readonly choices: Choices) {
        const { targets, script, log, output, catalog } = choices;
        watch(
            [targets, script, log, output, catalog],
            debounced(60, () => void this.update()),
        );
    }

    /** The name that was typed for the one selected object. */
    name(): string {
        const [only, ...others] = this.choices.targets.get();
        return others.length === 0 ? (this.choices.output.get().names[only ?? ''] ?? '') : '';
    }

    body(): object {
        const output = this.choices.output.get();
        if (output.type === 'video' && output.video.trim() === '') {
            throw new Failure(diagnostic('error', 'there is no video', 'choose one under Options'));
        }
        return {
            ...this.choices.performance(),
            targets: this.choices.targets.get(),
            options: renderOptions(this.choices.log.get(), output),
            folder: output.folder,
            name: this.name(),
            open: output.opens,
        };
    }

    private async update(): Promise<void> {
        const request = ++this.requests;
        let [description, problem]: [Description | null, Diagnostic | null] = [null, null];
        try {
            if (this.choices.targets.get().length > 0) {
                description = await json<Description>(post('command', this.body()));
            }
        } catch (thrown) {
            problem = diagnosticOf(thrown);
        }
        if (request === this.requests) {
            this.description.set(description);
            this.problem.set(problem);
        }
    }
}
