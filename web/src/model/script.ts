// Times and numbers are text, as typed: the server reads them, as it does a command line.

export interface Change {
    name: string;
    /** Null for an event or a trigger. */
    value: string | null;
}

export interface TimedChange extends Change {
    time: string;
    ramp: string;
}

export interface Cycle {
    name: string;
    values: string[];
    every: string;
}

export interface PickedChoices {
    object: string;
    choices: string[];
}

export interface Script {
    set: Change[];
    at: TimedChange[];
    cycles: Cycle[];
    picks: PickedChoices[];
    seed: string;
    from: string;
    length: string;
    loops: string;
    fadeOut: string;
}

export function emptyScript(length = ''): Script {
    return {
        set: [],
        at: [],
        cycles: [],
        picks: [],
        seed: '',
        from: '',
        length,
        loops: '',
        fadeOut: '',
    };
}

export function startingValue(script: Script, name: string): string {
    return script.set.find((change) => change.name === name)?.value ?? '';
}

/** An empty value leaves it unset. */
export function setStartingValue(script: Script, name: string, value: string): void {
    script.set = script.set.filter((change) => change.name !== name);
    if (value !== '') {
        script.set.push({ name, value });
    }
}

/** Takes out a value wherever it is set. With no value: the event, the cycle or the pick. */
export function removePart(script: Script, { name, value }: Change): void {
    const isOther = (change: Change): boolean => change.name !== name || change.value !== value;
    script.set = script.set.filter(isOther);
    script.at = script.at.filter(isOther);
    if (value === null) {
        script.cycles = script.cycles.filter((cycle) => cycle.name !== name);
        script.picks = script.picks.filter((pick) => pick.object !== name);
    }
}

/** Without the rows of the form that are not filled in yet. */
export function finishedPart(script: Script): Script {
    return {
        ...script,
        at: script.at.filter((change) => change.name !== '' && change.value !== ''),
        cycles: script.cycles.filter((cycle) => cycle.values.length > 0 && cycle.every !== ''),
        picks: script.picks.filter((pick) => pick.object !== '' && pick.choices.length > 0),
    };
}
