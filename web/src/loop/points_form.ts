import { button, type Choice, h, select, textInput } from '../ui/dom';
import { formatTime } from '../ui/format';
import { watch } from '../ui/value';
import type { LoopEditor } from './editor';
import type { Edge, Join } from './points';

const joins: Choice[] = [
    ['cut', 'Cut: change nothing'],
    ['mend', 'Mend: smooth a click away'],
    ['crossfade', 'Crossfade with what follows the end'],
    ['fold', 'Fold what follows the end onto the start'],
];

const usualLengths: Partial<Record<Join, string>> = { mend: '16ms', crossfade: '20ms' };

function checkbox(
    label: string,
    onChange: (isOn: boolean) => void,
): [HTMLElement, HTMLInputElement] {
    const input = h('input', { type: 'checkbox' });
    input.addEventListener('change', () => onChange(input.checked));
    return [h('label', 'bar', input, label), input];
}

function edgeRow(editor: LoopEditor, edge: Edge, title: string): HTMLElement[] {
    const nudge = (unit: 'beat' | 'sample', way: 1 | -1): HTMLButtonElement => {
        const label = `${title}: one ${unit} ${way > 0 ? 'later' : 'earlier'}`;
        const run = (): void =>
            unit === 'beat' ? editor.moveByBeats(edge, way) : editor.move(edge, way);
        const element = button(
            { 'aria-label': label, title: label },
            run,
            `${way > 0 ? '+' : '−'} ${unit}`,
        );
        watch([editor.points], () => (element.disabled = unit === 'beat' && !editor.beat()));
        return element;
    };
    const frame = h('input', {
        type: 'number',
        min: 0,
        class: 'loop-frame',
        'aria-label': `${title}, in samples`,
    });
    const time = h('span', 'time');
    const show = (): void => {
        const at = editor.points.get()?.[edge];
        frame.value = at === undefined ? '' : String(at);
        time.textContent = formatTime((at ?? 0) / (editor.recording.get()?.rate ?? 1));
    };
    frame.addEventListener('change', () => {
        if (Number.isInteger(frame.valueAsNumber)) {
            editor.move(edge, frame.valueAsNumber - (editor.points.get()?.[edge] ?? 0));
        }
        show();
    });
    watch([editor.points], show);
    const earlier = h('div', 'joined', nudge('beat', -1), nudge('sample', -1));
    const later = h('div', 'joined', nudge('sample', 1), nudge('beat', 1));
    return [h('span', 'dim', title), h('div', 'bar', earlier, frame, later, time)];
}

function joinRow(editor: LoopEditor): HTMLElement[] {
    const join = select('Join', joins, 'cut', (value) => {
        editor.edit({ join: value as Join, 'join-length': '' });
        join.blur();
    });
    const length = textInput(
        { class: 'loop-length', 'aria-label': 'Length of the join' },
        '',
        (text) => editor.edit({ 'join-length': text }),
    );
    watch([editor.points], () => {
        const points = editor.points.get();
        join.value = points?.join ?? 'cut';
        length.value = points?.['join-length'] ?? '';
        length.placeholder = usualLengths[points?.join ?? 'cut'] ?? '';
        length.hidden = !length.placeholder;
    });
    return [h('span', 'dim', 'Join'), h('div', 'bar', join, length)];
}

function tempoField(editor: LoopEditor): HTMLElement {
    const attributes = {
        type: 'number',
        step: 'any',
        class: 'loop-length',
        placeholder: 'None',
        'aria-label': 'Tempo of the loop',
    };
    const input = h('input', attributes);
    input.addEventListener('change', () => editor.edit({ tempo: input.valueAsNumber || null }));
    watch([editor.points], () => (input.value = String(editor.points.get()?.tempo ?? '')));
    return h('label', 'bar', input, 'BPM, for the beats here and for the file’s tags');
}

/** The two points, and how the end is made to meet the start. */
export function pointsForm(editor: LoopEditor): HTMLElement {
    const [intro, keepsIntro] = checkbox('Keep what comes before it as an intro', (isOn) =>
        editor.edit({ 'no-intro': !isOn, 'intro-from': null }),
    );
    const [both, movesBoth] = checkbox('Move both points, to keep the length', (isOn) =>
        editor.movesBoth.set(isOn),
    );
    const element = h(
        'fieldset',
        { class: 'loop-points', 'aria-label': 'Loop points' },
        ...edgeRow(editor, 'begin', 'Begin'),
        intro,
        ...edgeRow(editor, 'end', 'End'),
        both,
        ...joinRow(editor),
        tempoField(editor),
    );
    watch([editor.points, editor.movesBoth], () => {
        element.disabled = !editor.points.get();
        keepsIntro.checked = !editor.points.get()?.['no-intro'];
        movesBoth.checked = editor.movesBoth.get();
    });
    return element;
}
