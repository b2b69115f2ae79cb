import type { Diagnostic } from '../model/diagnostic';
import type { Script } from '../model/script';
import { Value } from '../ui/value';
import { get, json } from './api';

export interface SourceState {
    path: string;
    kind: 'project' | 'banks' | 'scene' | 'audio';
    /** These count the sources that were opened, and all readings of them. */
    opening: number;
    reading: number;
    saved: string[];
    /** Why it is older than its files. */
    problem: Diagnostic | null;
}

export interface ServerState {
    revision: number;
    source: SourceState | null;
    /** What the last command line asked for. */
    shown: { id: string; targets: string[]; script: Script; hasScript: boolean; check: boolean };
    /** Those that the server has, by their scope. */
    checks: Record<string, { serial: number; isPartial: boolean }>;
    hasWwise: boolean;
    /** Counts the changes of the queue of renders. */
    renders: number;
    /** From 0 to 1, by name. */
    tasks: Record<string, number>;
}

export const serverState = new Value<ServerState | null>(null);
export const isConnected = new Value(true);

/** The server holds each request until there is news. */
export async function followServer(): Promise<never> {
    for (;;) {
        const seen = isConnected.get() ? (serverState.get()?.revision ?? 0) : 0;
        const state = await json<ServerState>(get('state', { seen })).catch(() => null);
        isConnected.set(state !== null);
        if (state) {
            serverState.set(state);
        } else {
            await new Promise((resolve) => setTimeout(resolve, 2000));
        }
    }
}
