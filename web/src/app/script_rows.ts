import { type Catalog, eventNames, type Group } from '../model/catalog';
import type { Cycle, TimedChange } from '../model/script';
import { button, type Child, type Choice, fill, h, select, textInput } from '../ui/dom';
import { icon } from '../ui/icons';

// The rows of the script's form: one for each timed change, and one for each cycle.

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

export function cycleThrough(group: Group): Pick<Cycle, 'name' | 'values'> {
    return { name: group.name, values: usualValues(group).slice(0, 2) };
}

export function changeOf(catalog: Catalog, name: string): Pick<TimedChange, 'name' | 'value'> {
    const group = catalog.groups.find((candidate) => candidate.name === name);
    const parameter = catalog.parameters.find((candidate) => candidate.name === name);
    if (group) {
        return { name, value: usualValues(group).at(-1) ?? '' };
    }
    return { name, value: parameter ? String(parameter.initial) : null };
}

function removeButton({ label, remove }: RowEditor<never>): HTMLElement {
    return button({ class: 'quiet', 'aria-label': `Remove ${label}` }, remove, icon('close'));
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

/** Its values are played in the order in which they were switched on. */
export function cycleRow(groups: Group[], cycle: Cycle, edit: RowEditor<Cycle>): HTMLElement {
    const groupNamed = (name: string): Group | undefined => groups.find((g) => g.name === name);
    const names = asChoices(groups.map((group) => group.name));
    const chips = [...new Set([...(groupNamed(cycle.name)?.values ?? []), ...cycle.values])].map(
        (value) => {
            const position = cycle.values.indexOf(value);
            const values =
                position < 0 ? [...cycle.values, value] : cycle.values.filter((v) => v !== value);
            return button(
                { class: 'chip', 'aria-label': value, 'aria-pressed': position >= 0 },
                () => edit.choose({ values }),
                position >= 0 && h('small', {}, String(position + 1)),
                value,
            );
        },
    );
    const group = select(`Group of ${edit.label}`, names, cycle.name, (name) => {
        const chosen = groupNamed(name);
        edit.choose(chosen ? cycleThrough(chosen) : {});
    });
    return h(
        'div',
        {},
        h(
            'div',
            'bar script-row',
            h('span', 'lead', 'Every'),
            shortField(`Period of ${edit.label}`, cycle.every, (every) => edit.type({ every })),
            group,
            removeButton(edit),
        ),
        h('div', 'chips', ...chips),
    );
}
