import { openDialog } from './dialog';
import { button, type Child, emptyField, h } from './dom';
import { icon } from './icons';

/** Something that the user can do, with a key or with a button. */
export interface Command {
    /** A `KeyboardEvent.key` with letters in capitals, "Space", or "Ctrl+" and one of those. */
    key: string;
    label: string;
    run: (event: KeyboardEvent) => void;
    /** It has its key only while this holds, and then ahead of any other command. */
    when?: () => boolean;
}

const sections = new Map<string, Command[]>();

export function addCommands(section: string, commands: Command[]): void {
    sections.set(section, [...(sections.get(section) ?? []), ...commands]);
}

export function commandButton(command: Command, ...children: Child[]): HTMLButtonElement {
    return button(
        { 'aria-label': command.label, title: `${command.label} (${command.key})` },
        () => command.run(new KeyboardEvent('keydown')),
        ...children,
    );
}

function nameOfKey(event: KeyboardEvent): string {
    const aliases: Record<string, string> = { ' ': 'Space', '=': '+' };
    const key = aliases[event.key] ?? (event.key.length > 1 ? event.key : event.key.toUpperCase());
    return event.ctrlKey || event.metaKey ? `Ctrl+${key}` : key;
}

/** Whether the focused field has a use of its own for this key. */
function fieldWants(field: EventTarget | null, key: string): boolean {
    if (field instanceof HTMLInputElement && field.type === 'range') {
        return key.length > 1 && key !== 'Space';
    }
    if (field instanceof HTMLInputElement && field.type === 'checkbox') {
        return key === 'Space';
    }
    return field instanceof HTMLInputElement || field instanceof HTMLSelectElement;
}

function onKey(event: KeyboardEvent): void {
    if (event.defaultPrevented || event.altKey || document.querySelector('dialog[open]')) {
        return;
    }
    const key = nameOfKey(event);
    if (
        key === 'Escape' &&
        event.target instanceof HTMLInputElement &&
        event.target.type === 'search'
    ) {
        // Browsers differ in whether they empty it, and in whether they then tell.
        event.preventDefault();
        emptyField(event.target);
    }
    if (fieldWants(event.target, key) && !key.startsWith('Ctrl+')) {
        const endsTyping =
            key === 'Enter' && event.target instanceof HTMLInputElement && !event.target.form;
        if (key === 'Escape' || endsTyping) {
            (event.target as HTMLElement).blur();
        }
        return;
    }
    const named = [...sections.values()].flat().filter((candidate) => candidate.key === key);
    const command = named.find(({ when }) => when?.()) ?? named.find(({ when }) => !when);
    if (command) {
        event.preventDefault();
        command.run(event);
    }
}

function showHelp(): void {
    const row = (key: string, label: string): HTMLElement =>
        h('div', 'key-row', h('kbd', {}, key.replace('Arrow', '')), label);
    const inUse = [...sections].filter(([, all]) => all.some(({ when }) => when?.() ?? true));
    const lists = inUse.map(([title, commands]) =>
        h('section', {}, h('h3', {}, title), ...commands.map((c) => row(c.key, c.label))),
    );
    const pointer = h(
        'section',
        {},
        h('h3', {}, 'On the waveform'),
        row('Click', 'Move the playhead, or play a marker'),
        row('Wheel', 'Zoom, or scroll the tracks'),
        row('Drag', 'Scroll'),
    );
    openDialog('Keys', h('div', 'key-help', ...lists, pointer));
}

/** Starts listening for the keys, and returns the button that lists them. */
export function startKeys(): HTMLElement {
    const help = { key: '?', label: 'Show the keys', run: showHelp };
    addCommands('Page', [help]);
    document.addEventListener('keydown', onKey);
    return commandButton(help, icon('keyboard'));
}
