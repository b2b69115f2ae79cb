// What the user has chosen for a source. The server keeps it for later runs, and each tab keeps its
// own as well, so that a reload does not take on what another tab chose.
import { diagnosticOf } from '../model/diagnostic';
import { notify } from '../ui/notices';
import type { Value } from '../ui/value';
import { get, json, post } from './api';
import type { SourceState } from './server_state';

type Values = Record<string, unknown>;

const kept = new Map<string, { value: Value<unknown>; initial: unknown }>();
/** Null while the values are not yet a source's own. */
let source: SourceState | null = null;
let recalls = 0;
let unsent: Values = {};
let isSending = false;
let hasWarned = false;

function warn(thrown: unknown): void {
    if (!hasWarned) {
        hasWarned = true;
        notify({ ...diagnosticOf(thrown), severity: 'warning' });
    }
}

async function send(): Promise<void> {
    isSending = true;
    while (source && Object.keys(unsent).length > 0) {
        const body = { opening: source.opening, values: unsent };
        unsent = {};
        await post('work', body).catch(warn);
    }
    isSending = false;
}

function keepInTab({ path }: SourceState): void {
    const values = Object.fromEntries([...kept].map(([name, { value }]) => [name, value.get()]));
    try {
        sessionStorage.setItem(path, JSON.stringify(values));
    } catch {
        // It is full, as with a long log. The server's copy then stands in.
        sessionStorage.removeItem(path);
    }
}

function isRecord(value: unknown): value is Values {
    return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Keeps plain data for each source. What it holds now is what a new source starts with. */
export function remember<T>(name: string, value: Value<T>): void {
    kept.set(name, { value, initial: value.get() });
    value.onChange(() => {
        if (source) {
            keepInTab(source);
            unsent[name] = value.get();
            void (isSending || send());
        }
    });
}

/** Puts every value back to where it began. */
export function forgetSource(): void {
    source = null;
    unsent = {};
    recalls++;
    kept.forEach(({ value, initial }) => value.set(initial));
}

async function keptByServer(): Promise<Values> {
    try {
        return await json<Values>(get('work'));
    } catch (thrown) {
        warn(thrown);
        return {};
    }
}

/** Gives the values what they last had for this source. */
export async function recallSource(opened: SourceState): Promise<void> {
    const recall = ++recalls;
    const own = sessionStorage.getItem(opened.path);
    const values = own ? (JSON.parse(own) as Values) : await keptByServer();
    if (recall !== recalls) {
        return;
    }
    for (const [name, { value, initial }] of kept) {
        const saved = values[name];
        if (saved !== undefined) {
            // A later release may have added keys.
            value.set(isRecord(initial) && isRecord(saved) ? { ...initial, ...saved } : saved);
        }
    }
    source = opened;
    keepInTab(opened);
}
