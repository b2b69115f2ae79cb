import { clipped, fill, h, textInput } from '../ui/dom';
import { List } from '../ui/list';
import { attempt, diagnosticView } from '../ui/notices';
import { watch } from '../ui/value';
import { sentence } from '../ui/format';
import type { Audition } from './audition';
import type { LoopEditor } from './editor';
import { areSame, type Candidate } from './points';

function hintsForm(editor: LoopEditor): HTMLElement {
    const { hints } = editor;
    const field = (
        key: keyof ReturnType<typeof hints.get>,
        label: string,
        placeholder: string,
    ): HTMLElement => {
        const input = textInput({ placeholder, inputmode: 'decimal' }, '', (text) =>
            hints.set({ ...hints.get(), [key]: text }),
        );
        watch([hints], () => (input.value = hints.get()[key]));
        return h('label', 'lines', h('span', 'dim', label), input);
    };
    const form = h(
        'form',
        'loop-hints',
        h(
            'p',
            'dim',
            'If none is right, give what you know. The tempo and the bars together settle the length.',
        ),
        h(
            'div',
            'bar',
            field('tempo', 'Tempo', 'BPM'),
            field('bars', 'Bars', ''),
            field('beats-per-bar', 'Beats in a bar', '4'),
        ),
        h('button', { type: 'submit' }, 'Look again'),
    );
    form.addEventListener('submit', (event) => {
        event.preventDefault();
        (document.activeElement as HTMLElement | null)?.blur();
        attempt(editor.findAgain());
    });
    return form;
}

/** The loops that were found, best first. A click takes one, and plays its join. */
export function candidateList(editor: LoopEditor, audition: Audition): HTMLElement {
    const rowHeight = 62;
    const list = new List<Candidate>({
        label: 'Loops',
        rowHeight,
        keyOf: ({ points }) => JSON.stringify(points),
        render: ({ points, bars, method, confidence }) => {
            const seconds = (points.end - points.begin) / (editor.recording.get()?.rate ?? 1);
            const sure = `${Math.round(100 * confidence)}% sure`;
            const top = h(
                'div',
                'bar',
                h('strong', {}, `${seconds.toFixed(3)} s`),
                clipped(bars, 'grow'),
                h('span', 'time', sure),
            );
            return [h('div', 'lines', top, h('span', 'dim', sentence(method)))];
        },
        isSelected: ({ points }) => areSame(points, editor.points.get() ?? { ...points, end: 0 }),
        onPick: ({ points }) => {
            editor.chosen.set(points);
            audition.playJoin();
        },
    });
    const status = h('div', { class: 'padded dim', role: 'status', 'aria-label': 'Search' });
    watch([editor.candidates, editor.searchProblem, editor.points], () => {
        const [found, problem] = [editor.candidates.get(), editor.searchProblem.get()];
        list.setItems(found ?? []);
        list.element.style.flex = `0 1 ${rowHeight * (found?.length ?? 0)}px`;
        status.hidden = Boolean(found?.length);
        const none =
            'Nothing in this file loops well by itself. You can still set the points by hand.';
        fill(status, problem ? diagnosticView(problem) : found ? none : 'Looking for loops…');
    });
    return h(
        'section',
        'column grow',
        h('h3', {}, 'Loops found, best first'),
        list.element,
        status,
        hintsForm(editor),
    );
}
