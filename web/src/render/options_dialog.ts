import type { Choices } from '../app/choices';
import { applies, effective, type Output, usualOutput } from '../model/output';
import { openDialog } from '../ui/dialog';
import { button, type Child, type Choice, fill, h, select, textInput } from '../ui/dom';
import { browseButton } from './path_field';

type TextSetting = {
    [Key in keyof Output]: Output[Key] extends string ? Key : never;
}[keyof Output];

const lists = {
    looping: [
        ['', 'No: as long as the script says'],
        ['intro', 'The intro, then one pass that loops'],
        ['pass', 'One pass that loops, with no intro'],
    ],
    stems: [
        ['', 'No: one mix'],
        ['track', 'A file for each track or layer'],
        ['bus', 'A file for each bus'],
    ],
    format: [
        ['s16', '16-bit'],
        ['', '24-bit'],
        ['f32', '32-bit float (WAV only)'],
    ],
    resample: [
        ['', 'As the game does'],
        ['best', 'Cleanest, for a soundtrack'],
    ],
} satisfies Record<string, Choice[]>;

const commonRates = ['22050', '24000', '32000', '44100', '48000', '88200', '96000'];

/** "16-bit · stems by bus": all that is not as usual. */
export function summaryOf(chosen: Output): string {
    const output = effective(chosen);
    const { looping, stems, format, rate, normalize, markers, timestamp } = output;
    return [
        looping && (looping === 'pass' ? 'loops, no intro' : 'loops'),
        stems && `stems by ${stems}`,
        format && (format === 's16' ? '16-bit' : 'float'),
        rate && `${rate} Hz`,
        output.resample && 'cleanest resampling',
        normalize ? `${normalize} LUFS` : output.loudness && 'loudness',
        markers.length > 0 && 'marker files',
        timestamp && `stamped ${timestamp}`,
    ]
        .filter(Boolean)
        .join(' · ');
}

class OptionsForm {
    readonly element = h('div', 'options');
    private readonly rows = new Map<HTMLFieldSetElement, keyof Output>();

    constructor(private readonly choices: Choices) {
        this.draw();
    }

    /** Keeps what is in the panel: the kind of file, its name and its place. */
    reset(): void {
        const { names, folder, type, opens } = this.choices.output.get();
        this.choices.output.set({ ...usualOutput, names, folder, type, opens });
        this.draw();
    }

    private draw(): void {
        const rates = h(
            'datalist',
            { id: 'rates' },
            ...commonRates.map((value) => h('option', { value })),
        );
        const video = this.text('Video', 'video', {
            placeholder: 'A capture to lay the render under',
            class: 'grow',
        });
        const { log } = this.choices;
        const fps = textInput(
            { 'aria-label': 'Frames a second', class: 'short' },
            log.get().fps,
            (text) => log.set({ ...log.get(), fps: text }),
        );
        this.rows.clear();
        fill(
            this.element,
            this.listRow('Loop file', 'looping'),
            this.listRow('Stems', 'stems'),
            this.row('Stem groups', 'groups', this.groupsField()),
            this.listRow('Bit depth', 'format'),
            this.row(
                'Sample rate',
                'rate',
                this.text('Sample rate', 'rate', { placeholder: '48000', list: 'rates' }),
                'Hz',
                rates,
            ),
            this.listRow('Resampling', 'resample'),
            this.row(
                'Loudness',
                'normalize',
                this.text('Loudness', 'normalize', {
                    placeholder: 'unchanged',
                    title: 'Such as -16',
                }),
                'LUFS',
                this.box('Measure it', this.choices.output.get().loudness, (loudness) =>
                    this.edit({ loudness }),
                ),
            ),
            this.row(
                'Marker files',
                'markers',
                this.markerBox('Audacity'),
                this.markerBox('REAPER'),
            ),
            this.row(
                'Time stamp',
                'timestamp',
                this.text('Time stamp', 'timestamp', { placeholder: '01:00:00:00' }),
                'at',
                fps,
                'frames a second',
            ),
            this.row('Video', 'video', video, browseButton('video', video)),
        );
        this.greyOut();
    }

    private edit(change: Partial<Output>): void {
        this.choices.editOutput(change);
        this.greyOut();
    }

    private greyOut(): void {
        for (const [row, setting] of this.rows) {
            row.disabled = !applies(this.choices.output.get(), setting);
            row.title = row.disabled ? 'Not used for this kind of file' : '';
        }
    }

    private row(label: string, setting: keyof Output, ...fields: Child[]): HTMLElement {
        const row = h('fieldset', 'bar', h('span', 'lead', label), ...fields);
        this.rows.set(row, setting);
        return row;
    }

    private listRow(label: string, setting: keyof typeof lists): HTMLElement {
        const value = this.choices.output.get()[setting];
        const field = select(label, lists[setting], value, (v) => this.edit({ [setting]: v }));
        return this.row(label, setting, field);
    }

    private text(
        label: string,
        setting: TextSetting,
        attributes: Record<string, string>,
    ): HTMLInputElement {
        const value = this.choices.output.get()[setting];
        return textInput({ 'aria-label': label, ...attributes }, value, (text) =>
            this.edit({ [setting]: text.trim() }),
        );
    }

    private groupsField(): HTMLElement {
        const placeholder = 'One stem for all with these words in their names:\nDrums=kick,snare';
        const field = h('textarea', {
            'aria-label': 'Stem groups',
            placeholder,
            rows: 3,
            spellcheck: 'false',
        });
        field.value = this.choices.output.get().groups;
        field.addEventListener('input', () => this.edit({ groups: field.value }));
        return field;
    }

    private box(
        label: string,
        checked: boolean,
        onChange: (checked: boolean) => void,
    ): HTMLElement {
        const box = h('input', { type: 'checkbox', checked });
        box.addEventListener('change', () => onChange(box.checked));
        return h('label', 'bar', box, label);
    }

    private markerBox(editor: string): HTMLElement {
        const word = editor.toLowerCase();
        const markers = (): string[] => this.choices.output.get().markers;
        return this.box(`For ${editor}`, markers().includes(word), (checked) =>
            this.edit({
                markers: [...markers().filter((m) => m !== word), ...(checked ? [word] : [])],
            }),
        );
    }
}

/** Each change holds at once. `status` says what is wrong with them. */
export function openOptions(choices: Choices, status: HTMLElement): void {
    const form = new OptionsForm(choices);
    const buttons = h(
        'div',
        'bar',
        h('div', 'grow', status),
        button('quiet', () => form.reset(), 'Reset'),
        button('primary', () => dialog.close(), 'Done'),
    );
    const dialog = openDialog('Options of the file', h('div', 'picker', form.element, buttons));
    dialog.classList.add('narrow');
}
