import { get, json } from '../app/api';
import type { Choices } from '../app/choices';
import { serverState } from '../app/server_state';
import type { TakeLoader } from '../app/take_loader';
import { isFader } from '../model/automation';
import type { Group } from '../model/catalog';
import { type PickedChoices, type Script, setStartingValue, startingValue } from '../model/script';
import { button, type Child, fill, h, select, textInput } from '../ui/dom';
import { compareNames } from '../ui/format';
import { icon } from '../ui/icons';
import { watch } from '../ui/value';
import { logRow } from './log_row';
import { choosePath } from './path_field';
import {
    asChoices,
    changeOf,
    cycleRow,
    cycleThrough,
    movesRow,
    pickRow,
    type RowEditor,
    timedRow,
} from './script_rows';

type Basic = 'length' | 'loops' | 'fadeOut' | 'from' | 'seed';

const basics: [key: Basic, label: string, placeholder: string, hint: string][] = [
    [
        'length',
        'Length',
        'automatic',
        'Such as 90s, 2m or 1:30. Left empty: until the music ends or comes round',
    ],
    ['loops', 'Loops', '', 'In place of a length: how many times to play what repeats'],
    ['fadeOut', 'Fade out', '', 'After the loops, or else over the end of the length'],
    ['from', 'From', '0s', 'Leaves out what comes before'],
    ['seed', 'Seed', '0', 'Decides every random choice'],
];

/** A fader that has more has one row for them all. */
const mostMovesListed = 3;

function labelled(label: string, field: HTMLElement): HTMLElement {
    return h('label', 'field', h('span', {}, label), field);
}

/** Every key of a script, and the game's log. */
export class ScriptForm {
    readonly element = h('div', 'script-form');
    private readonly basics = h('div', 'basics');
    private readonly starts = h('div', 'fields');
    private readonly changes = h('div', 'changes');
    private readonly adders = h('div', 'bar adders');
    /** What makes choices in the target, with all that each can choose. */
    private pickable: PickedChoices[] = [];
    private isTyping = false;

    constructor(
        private readonly choices: Choices,
        private readonly loader: TakeLoader,
        remarks: HTMLElement,
    ) {
        const { adders, changes, starts } = this;
        this.element.append(this.basics, adders, logRow(choices), changes, remarks, starts);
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
        watch([choices.catalog], () => this.draw());
        watch([choices.catalog, choices.targets], () => void this.loadPickable());
    }

    private async loadPickable(): Promise<void> {
        const target = this.choices.targets.get().at(-1);
        // What is wrong with a target is already on show above the waveform.
        const pickable = target
            ? await json<PickedChoices[]>(get('picks', { target })).catch(() => [])
            : [];
        const isNews = JSON.stringify(pickable) !== JSON.stringify(this.pickable);
        if (isNews && target === this.choices.targets.get().at(-1)) {
            this.pickable = pickable;
            this.drawChanges();
        }
    }

    private type(edit: (script: Script) => void): void {
        this.isTyping = true;
        this.choices.editScript(edit);
        this.isTyping = false;
    }

    /** Those among `names`, in that order. */
    private groupsAmong(names: string[]): Group[] {
        const { groups } = this.choices.catalog.get();
        return names.flatMap((name) => groups.filter((group) => group.name === name));
    }

    private draw(): void {
        const script = this.choices.script.get();
        const fields = new Map<Basic, HTMLInputElement>();
        const onInput = (key: Basic, text: string): void => {
            const rival = key === 'length' ? 'loops' : key === 'loops' ? 'length' : key;
            this.type((edited) => Object.assign(edited, { [rival]: '' }, { [key]: text }));
            const other = rival !== key && fields.get(rival);
            if (other) {
                other.value = '';
            }
        };
        const labels = basics.map(([key, label, placeholder, title]) => {
            const attributes = { 'aria-label': label, placeholder, title };
            const field = textInput(attributes, script[key], (text) => onInput(key, text));
            fields.set(key, field);
            return labelled(label, field);
        });
        fill(this.basics, ...labels);
        this.drawStarts();
        this.drawChanges();
    }

    /** For what drives the target, the weightiest first, and whatever else the script sets. */
    private drawStarts(): void {
        const script = this.choices.script.get();
        const drivers = this.loader.drivers.get();
        const names = [...new Set([...drivers.names, ...script.set.map(({ name }) => name)])];
        const setter = (name: string) => (value: string) =>
            this.type((edited) => setStartingValue(edited, name, value));
        const assumed = (name: string): string | undefined =>
            drivers.assumed.filter((c) => c.name === name).map((c) => `${c.value ?? ''} (auto)`)[0];
        const isCycled = (name: string): boolean => script.cycles.some((c) => c.name === name);

        const groupFields = this.groupsAmong(names).map(({ name, values }) => {
            const unset = isCycled(name) ? 'cycled' : (assumed(name) ?? 'not set');
            const value = startingValue(script, name);
            const field = select(name, [['', unset], ...asChoices(values)], value, setter(name));
            field.disabled = isCycled(name);
            return labelled(name, field);
        });
        const parameterFields = this.choices.catalog
            .get()
            .parameters.filter(({ name }) => names.includes(name))
            .sort((a, b) => compareNames(a.name, b.name))
            .map(({ name, initial }) => {
                const placeholder = isCycled(name) ? 'cycled' : (assumed(name) ?? String(initial));
                const attributes = { 'aria-label': name, placeholder, disabled: isCycled(name) };
                return labelled(
                    name,
                    textInput(attributes, startingValue(script, name), setter(name)),
                );
            });
        const fields = [...groupFields, ...parameterFields];
        fill(this.starts, fields.length > 0 && h('h3', {}, 'At the start'), ...fields);
    }

    private rowEditor<Key extends 'at' | 'cycles' | 'picks'>(
        key: Key,
        index: number,
    ): RowEditor<Script[Key][number]> {
        const assign = (change: object) => (script: Script) => {
            Object.assign(script[key][index] ?? {}, change);
            const cycled = script.cycles.map((cycle) => cycle.name);
            script.set = script.set.filter(({ name }) => !cycled.includes(name));
        };
        return {
            label: `${{ at: 'change', cycles: 'cycle', picks: 'pick' }[key]} ${index + 1}`,
            type: (change) => this.type(assign(change)),
            choose: (change) => this.choices.editScript(assign(change)),
            remove: () => this.choices.editScript((script) => script[key].splice(index, 1)),
        };
    }

    private drawChanges(): void {
        const { cycles, picks } = this.choices.script.get();
        const catalog = this.choices.catalog.get();
        const steppable = this.loader.drivers
            .get()
            .names.filter((name) => !catalog.triggers.includes(name))
            .filter((name) => cycles.every((cycle) => cycle.name !== name));
        const unpicked = (own?: PickedChoices): PickedChoices[] =>
            this.pickable.filter(({ object }) =>
                picks.every((p) => p === own || p.object !== object),
            );
        fill(
            this.changes,
            ...cycles.map((cycle, i) =>
                cycleRow(catalog, steppable, cycle, this.rowEditor('cycles', i)),
            ),
            ...this.timedRows(),
            ...picks.map((pick, i) => pickRow(unpicked(pick), pick, this.rowEditor('picks', i))),
        );
        const group = this.groupsAmong(steppable).find(({ values }) => values.length > 1);
        fill(this.adders, ...this.addButtons(group, unpicked()[0]));
    }

    private timedRows(): Child[] {
        const { at } = this.choices.script.get();
        const catalog = this.choices.catalog.get();
        const faders = catalog.layers.flatMap((layer) => [`volume:${layer}`, `mute:${layer}`]);
        const names = [...this.loader.drivers.get().names, ...faders];
        return at.map((change, index) => {
            const moves = isFader(change.name) ? at.filter(({ name }) => name === change.name) : [];
            if (moves.length <= mostMovesListed) {
                return timedRow(catalog, names, change, this.rowEditor('at', index));
            }
            const remove = (): void =>
                this.choices.editScript((s) => (s.at = s.at.filter((c) => c.name !== change.name)));
            return change === moves[0] && movesRow(change, moves.length, remove);
        });
    }

    private addButtons(group?: Group, pickable?: PickedChoices): Child[] {
        const { choices } = this;
        const catalog = choices.catalog.get();
        const addCycle = (script: Script): void => {
            setStartingValue(script, group?.name ?? '', '');
            script.cycles.push({ ...cycleThrough(catalog, group?.name ?? ''), every: '15s' });
        };
        const addChange = (script: Script): void => {
            const change = changeOf(catalog, this.loader.drivers.get().names[0] ?? '');
            script.at.push({ ...change, time: `${10 * (script.at.length + 1)}s`, ramp: '' });
        };
        const addPick = (script: Script): void => {
            script.picks.push({ object: pickable?.object ?? '', choices: [] });
        };
        const chooseLog = (): void =>
            choosePath(
                'log',
                choices.log.get().path || (serverState.get()?.source?.path ?? ''),
                (path) => choices.log.set({ ...choices.log.get(), path }),
            );
        const add = (text: string, title: string, run: () => void, disabled = false): Child =>
            button({ disabled, title }, run, icon('plus'), text);
        return [
            add(
                'Switch every 15 s',
                'Step through the values of a group',
                () => choices.editScript(addCycle),
                !group,
            ),
            add('Timed change', 'Set a value or post an event later on', () =>
                choices.editScript(addChange),
            ),
            add('Pick', 'Choose in place of chance', () => choices.editScript(addPick), !pickable),
            add("Game's log", 'Follow rows of time, name and value', chooseLog),
        ];
    }
}
