import type { Finding } from '../model/check';
import { type Diagnostic, diagnostic, diagnosticOf } from '../model/diagnostic';
import { button } from '../ui/dom';
import { attempt, notify } from '../ui/notices';
import { watch } from '../ui/value';
import { get, json, post } from './api';
import type { Choices } from './choices';
import { serverState } from './server_state';

// What the page offers when it was started with --wwise.

function hasWwise(): boolean {
    const state = serverState.get();
    return state?.hasWwise === true && state.source?.kind === 'project';
}

/** Segue reads the files, so it cannot hear unsaved edits. Without Wwise, the work goes on. */
export async function offerToSave(): Promise<void> {
    try {
        const reply =
            hasWwise() && (await json<{ hasUnsavedEdits: boolean }>(get('wwise/unsaved')));
        if (
            reply &&
            reply.hasUnsavedEdits &&
            confirm('Wwise has unsaved edits. Save them first?')
        ) {
            await post('wwise/save');
        }
    } catch (thrown) {
        notify({ ...diagnosticOf(thrown), severity: 'warning' });
    }
}

export function revealButton(finding: Finding, scope: string): HTMLElement[] {
    const reveal = (): void => attempt(post('wwise/reveal', { finding: finding.id, scope }));
    return hasWwise() ? [button({}, reveal, 'Reveal in Wwise')] : [];
}

async function saveAsEvent(choices: Choices): Promise<void> {
    const name = prompt('Name of the new Event', 'Segue_Script');
    if (name) {
        const target = choices.targets.get().at(-1);
        const made = await json<{ name: string; diagnostics: Diagnostic[] }>(
            post('wwise/event', { name, target, ...choices.performance() }),
        );
        const remarks = made.diagnostics.map((remark) => remark.message).join('; ');
        const message = `made the Event ${made.name} in Wwise`;
        notify(diagnostic(remarks ? 'warning' : 'note', message, remarks));
    }
}

export function saveAsEventButton(choices: Choices): HTMLElement {
    const element = button('quiet', () => attempt(saveAsEvent(choices)), 'Save as Event');
    watch([serverState, choices.targets], () => {
        element.hidden = !hasWwise();
        element.disabled = choices.targets.get().length === 0;
    });
    return element;
}
