import type { Track } from '../model/passage';
import { holds, isHeard, titleOfTrack, toggled, type TrackChoice } from '../model/tracks';
import { button, clipped, clippedInside, fill, h } from '../ui/dom';
import { counted } from '../ui/format';
import type { Deck } from './deck';
import { heightOf, shade, type Shelf } from './lane_layout';
import type { Lanes } from './lanes';

/** Elements are made for this many shelves at a time, and for as many on each side. */
const batch = 60;
/** About as many letters as the column shows. */
const lettersShown = 22;

/** Cut at its end, unless that is all that tells it from its neighbours. */
function nameView({ group }: Shelf, track: Track): HTMLElement {
    const name = group.lanes.length > 1 ? track.name : titleOfTrack(track);
    const start = name.slice(0, lettersShown);
    const alike = group.lanes.filter((lane) => lane.track.name.startsWith(start));
    return alike.length > 1 || name !== track.name ? clippedInside(name) : clipped(name);
}

/** The names beside the lanes, each with its mute and its solo. The lanes scroll with it. */
export class TrackList {
    readonly element: HTMLElement;
    readonly scroller: HTMLElement;
    private readonly heading = h('div', 'track-heading');
    private readonly rows = h('div', 'rows');
    /** Replacing a button between the two halves of a click would lose the click. */
    private shown = '';

    constructor(private readonly deck: Deck) {
        const attributes = { class: 'track-list', role: 'list', 'aria-label': 'Tracks' };
        this.scroller = h('div', attributes, this.rows);
        this.element = h('div', 'track-names', this.heading, this.scroller);
    }

    /** Lines up with the lanes as they are about to be drawn. */
    follow({ strip, tracks, shelves, overflows }: Lanes): void {
        this.heading.style.height = `${strip.height - tracks.height}px`;
        this.scroller.style.height = `${tracks.height}px`;
        this.rows.style.height = `${heightOf(shelves)}px`;
        const count = counted(shelves.filter(({ lane }) => lane).length, 'track');
        const hasSegments = Boolean(this.deck.take.get()?.passage.segments.length);
        fill(
            this.heading,
            hasSegments && h('span', {}, 'Segments'),
            hasSegments && overflows && h('span', {}, `${count} below`),
        );

        const { scrollTop } = this.scroller;
        const topmost = shelves.findIndex(({ top, height }) => top + height > scrollTop);
        const first = Math.max(0, Math.floor(topmost / batch) - 1) * batch;
        const near = shelves.slice(first, first + 3 * batch);
        const places = near.map(({ group, lane, top, height }) => [
            group.title,
            group.hue,
            lane?.track,
            top,
            height,
        ]);
        const wanted = JSON.stringify([places, this.deck.take.get()?.tracks]);
        if (wanted !== this.shown) {
            this.shown = wanted;
            fill(this.rows, ...near.map((shelf) => this.row(shelf)));
        }
    }

    private row(shelf: Shelf): HTMLElement {
        const { group, lane, top, height } = shelf;
        const style = `top:${top}px;height:${height - 1}px;border-color:${shade(group.hue, 52)}`;
        const take = this.deck.take.get();
        if (!lane || !take) {
            const colour = `;color:${shade(group.hue, 72)}`;
            return h(
                'div',
                { class: 'track group', style: style + colour },
                clippedInside(group.title),
            );
        }
        const { track } = lane;
        const classes = isHeard(take.tracks, track) ? 'track' : 'track unheard';
        return h(
            'div',
            { class: classes, role: 'listitem', style },
            nameView(shelf, track),
            take.canChooseTracks && this.toggle(track, 'muted', 'Mute'),
            take.canChooseTracks && this.toggle(track, 'soloed', 'Solo'),
        );
    }

    private toggle(track: Track, list: keyof TrackChoice, verb: string): HTMLElement {
        const { tracks } = this.deck;
        const attributes = {
            class: list,
            title: `${verb} it while listening. A render has every track`,
            'aria-label': `${verb} track ${titleOfTrack(track)}`,
            'aria-pressed': holds(tracks.get()[list], track),
        };
        return button(
            attributes,
            () => tracks.set(toggled(tracks.get(), list, track)),
            verb.charAt(0),
        );
    }
}
