import { isFader } from '../model/automation';
import { type Catalog, eventNames, type Group } from '../model/catalog';
import type { Cycle, PickedChoices, TimedChange } from '../model/script';
import {
    actionButton,
    button,
    type Child,
    type Choice,
    fill,
    h,
    select,
    textInput,
} from '../ui/dom';
import { icon } from '../ui/icons';

// The rows of the script's form: one for each timed change, cycle and pick.

/** How a row changes its part of the script. */
export interface RowEditor<T> {
    /** Tells its fields from those of the other rows. */
    label: string;
    /** For typing, which leaves the form as it is. */
    type: (change: Partial<T>) => void;
    /** For a choice that changes what the row has in it. */
    choose: (change: Partial<T>) => void;
    remove: () => void;
}

const anEvent = '\0event';

export function asChoices(names: string[]): Choice[] {
    return names.map((name) => [name, name]);
}

/** Wwise gives every state group a None, which is seldom what is wanted. */
function usualValues(group: Group): string[] {
    const named = group.values.filter((value) => value !== 'None');
    return named.length > 0 ? named : group.values;
}

export function cycleThrough(catalog: Catalog, name: string): Pick<Cycle, 'name' | 'values'> {
    const group = catalog.groups.find((candidate) => candidate.name === name);
    return {
        name,
        values: group ? usualValues(group).slice(0, 2) : [changeOf(catalog, name).value ?? ''],
    };
}

export function changeOf(catalog: Catalog, name: string): Pick<TimedChange, 'name' | 'value'> {
    const group = catalog.groups.find((candidate) => candidate.name === name);
    const parameter = catalog.parameters.find((candidate) => candidate.name === name);
    if (group) {
        return { name, value: usualValues(group).at(-1) ?? '' };
    }
    if (isFader(name)) {
        return { name, value: name.startsWith('mute:') ? 'on' : '-6' };
    }
    return { name, value: parameter ? String(parameter.initial) : null };
}

export function removeButton({
    label,
    remove,
}: Pick<RowEditor<never>, 'label' | 'remove'>): HTMLElement {
    return actionButton({ class: 'quiet', 'aria-label': `Remove ${label}` }, remove, icon('close'));
}

function shortField(label: string, value: string, onInput: (text: string) => void): HTMLElement {
    return textInput({ class: 'short', 'aria-label': label }, value, onInput);
}

function valueFields(catalog: Catalog, change: TimedChange, edit: RowEditor<TimedChange>): Child[] {
    const label = `Value of ${edit.label}`;
    const group = catalog.groups.find(({ name }) => name === change.name);
    if (change.value === null) {
        return [];
    }
    if (group) {
        return [
            select(label, asChoices(group.values), change.value, (value) => edit.type({ value })),
        ];
    }
    return [
        shortField(label, change.value, (value) => edit.type({ value })),
        'over',
        shortField(`Ramp of ${edit.label}`, change.ramp, (ramp) => edit.type({ ramp })),
    ];
}

/** A studio has thousands of events, so it suggests only a few that fit what is typed. */
function eventField(catalog: Catalog, change: TimedChange, edit: RowEditor<TimedChange>): Child[] {
    const mostSuggested = 200;
    const id = `events-${edit.label.replace(' ', '-')}`;
    const suggestions = h('datalist', { id });
    const suggest = (): void => {
        const typed = field.value.toLowerCase();
        const fitting = eventNames(catalog).filter((name) => name.toLowerCase().includes(typed));
        fill(
            suggestions,
            ...fitting.slice(0, mostSuggested).map((value) => h('option', { value })),
        );
    };
    const attributes = { list: id, 'aria-label': `Event of ${edit.label}`, class: 'grow' };
    const field: HTMLInputElement = textInput(attributes, change.name, (name) => {
        suggest();
        edit.type({ name });
    });
    field.addEventListener('focus', suggest);
    return [field, suggestions];
}

/** `drivers` are the groups, parameters and triggers to offer. */
export function timedRow(
    catalog: Catalog,
    drivers: string[],
    change: TimedChange,
    edit: RowEditor<TimedChange>,
): HTMLElement {
    const isEvent = change.value === null && !catalog.triggers.includes(change.name);
    const what = select(
        `Subject of ${edit.label}`,
        [...asChoices(drivers), [anEvent, 'Event']],
        isEvent ? anEvent : change.name,
        (name) => edit.choose({ ramp: '', ...changeOf(catalog, name === anEvent ? '' : name) }),
    );
    return h(
        'div',
        'bar script-row',
        h('span', 'lead', 'At'),
        shortField(`Time of ${edit.label}`, change.time, (time) => edit.type({ time })),
        what,
        ...(isEvent ? eventField(catalog, change, edit) : []),
        ...valueFields(catalog, change, edit),
        removeButton(edit),
    );
}

/** In place of the many rows that a moving fader has made. */
export function movesRow(
    { name, time }: TimedChange,
    count: number,
    remove: () => void,
): HTMLElement {
    return h(
        'div',
        'bar script-row',
        h('span', 'lead', 'From'),
        h('span', 'grow', `${time}, ${count} moves of ${name}`),
        removeButton({ label: `the moves of ${name}`, remove }),
    );
}

function listField(
    label: string,
    items: string[],
    onInput: (items: string[]) => void,
): HTMLElement {
    const attributes = { 'aria-label': label, class: 'grow', placeholder: 'with commas between' };
    return textInput(attributes, items.join(', '), (text) =>
        onInput(
            text
                .split(',')
                .map((item) => item.trim())
                .filter(Boolean),
        ),
    );
}

/** The values are played in the order in which they were switched on. */
function valueChips(group: Group, cycle: Cycle, edit: RowEditor<Cycle>): HTMLElement {
    const chips = [...new Set([...group.values, ...cycle.values])].map((value) => {
        const positions = cycle.values.flatMap((v, index) => (v === value ? [index + 1] : []));
        const isOn = positions.length > 0;
        const values = isOn ? cycle.values.filter((v) => v !== value) : [...cycle.values, value];
        return button(
            { class: 'chip', 'aria-label': value, 'aria-pressed': isOn },
            () => edit.choose({ values }),
            isOn && h('small', {}, positions.join()),
            value,
        );
    });
    return h('div', 'chips', ...chips);
}

/** `others` are the groups and parameters that have no cycle yet. */
export function cycleRow(
    catalog: Catalog,
    others: string[],
    cycle: Cycle,
    edit: RowEditor<Cycle>,
): HTMLElement {
    const group = catalog.groups.find(({ name }) => name === cycle.name);
    const what = select(
        `Group of ${edit.label}`,
        asChoices([cycle.name, ...others]),
        cycle.name,
        (name) => edit.choose(cycleThrough(catalog, name)),
    );
    return h(
        'div',
        {},
        h(
            'div',
            'bar script-row',
            h('span', 'lead', 'Every'),
            shortField(`Period of ${edit.label}`, cycle.every, (every) => edit.type({ every })),
            what,
            !group &&
                listField(`Values of ${edit.label}`, cycle.values, (values) =>
                    edit.type({ values }),
                ),
            removeButton(edit),
        ),
        group && valueChips(group, cycle, edit),
    );
}

/** `offers` are the objects that make a choice, each with all that it can choose. */
export function pickRow(
    offers: PickedChoices[],
    pick: PickedChoices,
    edit: RowEditor<PickedChoices>,
): HTMLElement {
    const objects = asChoices(offers.map(({ object }) => object));
    const possible = offers.find(({ object }) => object === pick.object)?.choices ?? [];
    const chips = pick.choices.map((choice, index) =>
        actionButton(
            { class: 'chip', 'aria-pressed': true, title: 'Remove' },
            () => edit.choose({ choices: pick.choices.filter((_, i) => i !== index) }),
            choice,
        ),
    );
    const prompt: Choice = ['', chips.length > 0 ? 'then…' : 'first…'];
    return h(
        'div',
        {},
        h(
            'div',
            'bar script-row',
            h('span', 'lead', 'Pick'),
            select(`Object of ${edit.label}`, objects, pick.object, (object) =>
                edit.choose({ object, choices: [] }),
            ),
            select(`Next choice of ${edit.label}`, [prompt, ...asChoices(possible)], '', (choice) =>
                edit.choose({ choices: [...pick.choices, choice] }),
            ),
            removeButton(edit),
        ),
        chips.length > 0 && h('div', 'chips', ...chips),
    );
}
