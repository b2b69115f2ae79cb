import { json, post } from '../app/api';
import type { Diagnostic } from '../model/diagnostic';
import { audioTypes } from '../model/output';
import { commandLine } from '../ui/command_line';
import { button, type Choice, fill, h, select, textInput } from '../ui/dom';
import { attempt, diagnosticView } from '../ui/notices';
import { Value, watch } from '../ui/value';
import type { LoopEditor } from './editor';
import type { ExportPlan } from './points';

const depths: Choice[] = [
    ['s16', '16-bit'],
    ['s24', '24-bit'],
    ['f32', '32-bit float'],
];

export interface Exported {
    file: string | null;
    diagnostics: Diagnostic[];
}

function outputFields({ output }: LoopEditor): HTMLElement[] {
    const setter = (key: string) => (value: string) =>
        output.set({ ...output.get(), [key]: value });
    const attributes = {
        'aria-label': 'Name of the loop file',
        placeholder: 'A name or a path, or leave it to Segue',
    };
    const name = textInput(attributes, '', setter('name'));
    const type = select('Kind of loop file', audioTypes, 'wav', (value) => {
        // A typed extension would win over the choice.
        const stem = output.get().name.replace(/\.(wav|flac|ogg|opus|mp3)$/i, '');
        const format = value === 'wav' ? output.get().format : 's24';
        output.set({ name: stem, type: value, format });
    });
    const depth = select('Bit depth of the loop file', depths, 's24', setter('format'));
    watch([output], () => {
        name.value = output.get().name;
        type.value = output.get().type;
        depth.value = output.get().format;
        depth.hidden = !['wav', 'flac'].includes(type.value);
    });
    return [name, h('div', 'bar', type, depth)];
}

/** Writes the file, and shows the command that writes the same. */
export function exportForm(editor: LoopEditor): HTMLElement {
    const isWriting = new Value(false);
    const results = h('div', { class: 'results', role: 'log', 'aria-label': 'Loop file' });
    const write = async (): Promise<void> => {
        const order = { points: editor.points.get(), ...editor.output.get() };
        fill(results);
        isWriting.set(true);
        try {
            const { replaces } = await json<ExportPlan>(post('loop/plan', order));
            if (replaces !== null && !confirm(`Replace ${replaces}? Segue did not write it.`)) {
                return;
            }
            const { file, diagnostics } = await json<Exported>(post('loop/export', order));
            fill(
                results,
                file && h('span', 'clean', `Wrote ${file}`),
                ...diagnostics.map((d) => diagnosticView(d)),
            );
        } finally {
            isWriting.set(false);
        }
    };
    const start = button('primary', () => attempt(write()));
    const command = h('div');
    watch([editor.points, editor.plan, editor.refusal, isWriting], () => {
        const plan = editor.plan.get();
        start.disabled = isWriting.get() || !editor.points.get() || editor.refusal.get() !== null;
        start.textContent = isWriting.get() ? 'Exporting…' : 'Export';
        // The last command keeps its room while the next is asked for, so that nothing jumps.
        command.style.visibility = plan ? '' : 'hidden';
        if (plan) {
            fill(command, commandLine(plan.command));
        }
    });
    // What was written is no longer what is on show.
    editor.points.onChange(() => fill(results));
    const form = h('div', 'output-form', results, ...outputFields(editor), command, start);
    return h('section', 'column loop-export', h('h3', {}, 'The new file'), form);
}
