import { type Diagnostic, diagnostic, Failure } from '../model/diagnostic';

// Paths are relative, so each request carries the token that is in the page's own address.

async function send(path: string, init: RequestInit): Promise<Response> {
    const response = await fetch(`api/${path}`, init).catch((thrown: unknown) => {
        throw init.signal?.aborted ? thrown : new Failure(unreachable);
    });
    if (!response.ok) {
        const reply = (await response.json().catch(() => ({}))) as { error?: Diagnostic };
        throw new Failure(reply.error ?? unreachable);
    }
    return response;
}

export const unreachable = diagnostic('error', 'Segue has stopped', 'run segue ui again');

export function get(path: string, query: Record<string, string | number> = {}): Promise<Response> {
    const pairs = Object.entries(query).map(([name, value]) => [name, String(value)]);
    return send(`${path}?${new URLSearchParams(pairs).toString()}`, {});
}

export function post(path: string, body: object = {}, signal?: AbortSignal): Promise<Response> {
    const headers = { 'Content-Type': 'application/json' };
    return send(path, { method: 'POST', headers, body: JSON.stringify(body), signal });
}

/** For a tab that is closing, which waits for no answer. */
export function postOnLeaving(path: string, body: object): void {
    const headers = { 'Content-Type': 'application/json' };
    const init = { method: 'POST', headers, body: JSON.stringify(body), keepalive: true };
    send(path, init).catch(() => undefined);
}

export async function json<T>(response: Promise<Response>): Promise<T> {
    return (await (await response).json()) as T;
}

export async function floats(response: Promise<Response>): Promise<Float32Array> {
    return new Float32Array(await (await response).arrayBuffer());
}
