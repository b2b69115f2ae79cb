import type { Track } from './passage';

/** The user's mutes and solos, as plain data. They may name tracks that are not on show. */
export interface TrackChoice {
    muted: Track[];
    soloed: Track[];
}

export const allTracks: TrackChoice = { muted: [], soloed: [] };

export function holds(list: Track[], { id }: Track): boolean {
    return list.some((track) => track.id === id);
}

/** A track is never both muted and soloed. */
export function toggled(choice: TrackChoice, list: keyof TrackChoice, track: Track): TrackChoice {
    const without = (tracks: Track[]): Track[] => tracks.filter(({ id }) => id !== track.id);
    const next = { muted: without(choice.muted), soloed: without(choice.soloed) };
    return holds(choice[list], track) ? next : { ...next, [list]: [...next[list], track] };
}

/** What counts among these tracks. A solo that was left on in other music must not silence them. */
export function choiceAmong({ muted, soloed }: TrackChoice, tracks: Track[]): TrackChoice {
    const present = (list: Track[]): Track[] => list.filter((track) => holds(tracks, track));
    return { muted: present(muted), soloed: present(soloed) };
}

export function isHeard({ muted, soloed }: TrackChoice, track: Track): boolean {
    return soloed.length > 0 ? holds(soloed, track) : !holds(muted, track);
}

/** With its segment's name, unless its own has that. */
export function titleOfTrack({ name, segment }: Track): string {
    return name.startsWith(segment) ? name : `${segment} · ${name}`;
}
