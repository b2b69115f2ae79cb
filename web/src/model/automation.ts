// A scene's fader or mute over time: its starting value and its timed changes in a script.
import { type Script, setStartingValue, startingValue, type TimedChange } from './script';

/** Moves that come closer together than this are kept as one. */
const leastStepSeconds = 0.1;

export function isFader(name: string): boolean {
    return /^(volume|mute):/i.test(name);
}

/** Only to put moves in order. It is the server that reads times for a render. */
function secondsOf({ time }: TimedChange): number {
    const units: Record<string, number> = { h: 3600, m: 60, min: 60, ms: 0.001 };
    if (time.includes(':')) {
        return time.split(':').reduce((sum, part) => sum * 60 + parseFloat(part), 0);
    }
    return [...time.matchAll(/([\d.]+)\s*([a-z]*)/g)].reduce(
        (sum, [, count = '', unit = '']) => sum + parseFloat(count) * (units[unit] ?? 1),
        0,
    );
}

/** By time. */
export function movesOf(script: Script, name: string): TimedChange[] {
    return script.at
        .filter((change) => change.name === name)
        .sort((a, b) => secondsOf(a) - secondsOf(b));
}

function moveInForce(script: Script, name: string, seconds: number): TimedChange | undefined {
    return movesOf(script, name)
        .filter((move) => secondsOf(move) <= seconds)
        .at(-1);
}

/** Empty if it has not been set by then. */
export function valueAt(script: Script, name: string, seconds: number): string {
    return moveInForce(script, name, seconds)?.value ?? startingValue(script, name);
}

/** Changes the value that holds at that time. `usual` needs no starting value. */
export function adjustAt(
    script: Script,
    name: string,
    seconds: number,
    value: string,
    usual: string,
): void {
    const move = moveInForce(script, name, seconds);
    if (move) {
        move.value = value;
    } else {
        setStartingValue(script, name, value === usual ? '' : value);
    }
}

/** The value holds from then on, in place of any later moves. What came before stays. */
export function recordMove(script: Script, seconds: number, move: Omit<TimedChange, 'time'>): void {
    script.at = script.at.filter((c) => c.name !== move.name || secondsOf(c) <= seconds);
    const last = moveInForce(script, move.name, seconds);
    if (last && seconds - secondsOf(last) < leastStepSeconds) {
        last.value = move.value;
    } else {
        script.at.push({ ...move, time: `${seconds.toFixed(2)}s` });
    }
}

/** The value that it has at that time then holds for the whole length. */
export function holdFrom(script: Script, name: string, seconds: number, usual: string): void {
    const value = valueAt(script, name, seconds);
    script.at = script.at.filter((change) => change.name !== name);
    setStartingValue(script, name, value === usual ? '' : value);
}
