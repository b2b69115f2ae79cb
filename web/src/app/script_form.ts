import type { Group } from '../model/catalog';
import { emptyScript, type Script, setStartingValue, startingValue } from '../model/script';
import { button, type Child, clipped, fill, h, select, textInput } from '../ui/dom';
import { icon } from '../ui/icons';
import type { Choices } from './choices';
import {
    asChoices,
    changeOf,
    cycleRow,
    cycleThrough,
    type RowEditor,
    timedRow,
} from './script_rows';
import type { TakeLoader } from './take_loader';

function labelled(label: string, field: HTMLElement): HTMLElement {
    return h('label', 'field', clipped(label), field);
}

/** The length, the seed, the starting values and the changes. */
export class ScriptForm {
    readonly element = h('div', 'script-form');
    private readonly basics = h('div', 'fields');
    private readonly starts = h('div', 'fields');
    private readonly changes = h('div', 'changes');
    private isTyping = false;

    constructor(
        private readonly choices: Choices,
        private readonly loader: TakeLoader,
    ) {
        this.element.append(this.basics, this.starts, this.changes);
        let drivers = loader.drivers.get();
        loader.drivers.onChange(() => {
            const last = drivers;
            drivers = loader.drivers.get();
            if (JSON.stringify(last.names) !== JSON.stringify(drivers.names)) {
                this.drawChanges();
            }
            if (JSON.stringify(last) !== JSON.stringify(drivers)) {
                this.drawStarts();
            }
        });
        choices.script.onChange(() => !this.isTyping && this.draw());
        choices.catalog.onChange(() => this.draw());
        this.draw();
    }

    private type(edit: (script: Script) => void): void {
        this.isTyping = true;
        this.choices.editScript(edit);
        this.isTyping = false;
    }

    /** What drives the target, the weightiest first, and whatever else the script sets. */
    private offered(): { groups: Group[]; names: string[] } {
        const { set, cycles } = this.choices.script.get();
        const { groups, parameters, triggers } = this.choices.catalog.get();
        const used = [...set, ...cycles].map(({ name }) => name);
        const wanted = [...new Set([...this.loader.drivers.get().names, ...used])];
        const known = new Set([...[...groups, ...parameters].map(({ name }) => name), ...triggers]);
        return {
            groups: wanted.flatMap((name) => groups.filter((group) => group.name === name)),
            names: wanted.filter((name) => known.has(name)),
        };
    }

    private draw(): void {
        const script = this.choices.script.get();
        const field = (label: string, key: 'length' | 'seed', placeholder: string): HTMLElement =>
            textInput({ 'aria-label': label, placeholder }, script[key], (text) =>
                this.type((edited) => (edited[key] = text)),
            );
        const length = field('Length', 'length', 'automatic');
        length.title = 'Such as 90s, 2m or 1:30. Left empty: until the music ends or comes round.';
        length.addEventListener('change', () => {
            this.choices.remember({ length: this.choices.script.get().length });
        });
        fill(this.basics, labelled('Length', length), labelled('Seed', field('Seed', 'seed', '0')));
        this.drawStarts();
        this.drawChanges();
    }

    private drawStarts(): void {
        const script = this.choices.script.get();
        const { groups, names } = this.offered();
        const setter = (name: string) => (value: string) =>
            this.type((edited) => setStartingValue(edited, name, value));

        const groupFields = groups.map(({ name, values }) => {
            const assumed = this.loader.drivers.get().assumed.find((c) => c.name === name)?.value;
            const isCycled = script.cycles.some((cycle) => cycle.name === name);
            const unset = isCycled ? 'cycled' : assumed ? `${assumed} (auto)` : 'not set';
            const value = startingValue(script, name);
            const field = select(name, [['', unset], ...asChoices(values)], value, setter(name));
            field.disabled = isCycled;
            return labelled(name, field);
        });
        const parameterFields = this.choices.catalog
            .get()
            .parameters.filter(({ name }) => names.includes(name))
            .map(({ name, initial }) => {
                const attributes = { 'aria-label': name, placeholder: String(initial) };
                const value = startingValue(script, name);
                return labelled(name, textInput(attributes, value, setter(name)));
            });
        fill(this.starts, ...groupFields, ...parameterFields);
    }

    private rowEditor<Key extends 'at' | 'cycles'>(
        key: Key,
        index: number,
    ): RowEditor<Script[Key][number]> {
        const assign = (change: object) => (script: Script) => {
            Object.assign(script[key][index] ?? {}, change);
            const cycled = script.cycles.map((cycle) => cycle.name);
            script.set = script.set.filter(({ name }) => !cycled.includes(name));
        };
        return {
            label: `${key === 'at' ? 'change' : 'cycle'} ${index + 1}`,
            type: (change) => this.type(assign(change)),
            choose: (change) => this.choices.editScript(assign(change)),
            remove: () => this.choices.editScript((script) => script[key].splice(index, 1)),
        };
    }

    private drawChanges(): void {
        const { at, cycles } = this.choices.script.get();
        const catalog = this.choices.catalog.get();
        const { groups, names } = this.offered();
        fill(
            this.changes,
            ...cycles.map((cycle, i) => cycleRow(groups, cycle, this.rowEditor('cycles', i))),
            ...at.map((change, i) => timedRow(catalog, names, change, this.rowEditor('at', i))),
            h('div', 'bar', ...this.addButtons()),
        );
    }

    private addButtons(): Child[] {
        const { choices } = this;
        const { groups, names } = this.offered();
        const isCycled = ({ name }: Group): boolean =>
            choices.script.get().cycles.some((cycle) => cycle.name === name);
        const group = groups.find((group) => !isCycled(group) && group.values.length > 1);

        const addCycle = (script: Script): void => {
            if (group) {
                setStartingValue(script, group.name, '');
                script.cycles.push({ ...cycleThrough(group), every: '15s' });
            }
        };
        const addChange = (script: Script): void => {
            const change = changeOf(choices.catalog.get(), names[0] ?? '');
            script.at.push({ ...change, time: `${10 * (script.at.length + 1)}s`, ramp: '' });
        };
        const reset = (): void => choices.script.set(emptyScript(choices.script.get().length));
        const add = (text: string, edit: (script: Script) => void, disabled = false): Child =>
            button({ disabled }, () => choices.editScript(edit), icon('plus'), text);
        return [
            add('Switch every 15 s', addCycle, !group),
            add('Timed change', addChange),
            h('span', 'grow'),
            button('quiet', reset, 'Clear'),
        ];
    }
}
