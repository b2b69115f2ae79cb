import type { Track } from '../model/passage';
import { allTracks, holds, titleOfTrack, toggled, type TrackChoice } from '../model/tracks';
import { button, clipped, fill, h } from '../ui/dom';
import { sentence } from '../ui/format';
import { icon } from '../ui/icons';
import { addCommands } from '../ui/keys';
import { watch } from '../ui/value';
import type { Deck } from './deck';

function chip(list: keyof TrackChoice, name: string, remark: string, end: () => void): HTMLElement {
    const [letter, noun] = list === 'muted' ? ['M', 'mute'] : ['S', 'solo'];
    const label = `End the ${noun} of ${name}`;
    return button(
        {
            class: `solo-chip ${list}${remark && ' idle'}`,
            'aria-label': label,
            title: label + remark,
        },
        end,
        h('b', {}, letter),
        h('span', 'clipped grow', name),
        icon('close'),
    );
}

/** Every mute and solo that is on, wherever its track or its seam has been scrolled to. */
export function solosView(deck: Deck): HTMLElement {
    const hearBothSides = (): void => {
        deck.side.set('both');
        const sound = deck.sound();
        if (sound) {
            deck.player.continueWith(sound);
        }
    };
    const clear = (): void => {
        deck.tracks.set(allTracks);
        hearBothSides();
    };
    addCommands('Listen', [{ key: 'U', label: 'End every mute and solo', run: clear }]);

    const trackChip = (list: keyof TrackChoice, track: Track): HTMLElement => {
        const acts = holds(deck.take.get()?.tracks[list] ?? [], track);
        return chip(list, titleOfTrack(track), acts ? '' : ', which does not play here', () =>
            deck.tracks.set(toggled(deck.tracks.get(), list, track)),
        );
    };
    const summary = h('div', 'bar');
    const chips = h('div', 'solo-chips');
    const element = h(
        'div',
        { class: 'solos', role: 'group', 'aria-label': 'Mutes and solos' },
        summary,
        chips,
    );
    watch([deck.take, deck.tracks, deck.side], () => {
        const { muted, soloed } = deck.tracks.get();
        const side = deck.side.get();
        const solos = soloed.length + Number(side !== 'both');
        const counts = [
            solos > 0 && `${solos} soloed`,
            muted.length > 0 && `${muted.length} muted`,
        ];
        element.hidden = solos + muted.length === 0;
        fill(
            summary,
            clipped(counts.filter(Boolean).join(', '), 'grow'),
            button({ class: 'quiet', title: 'End every mute and solo (U)' }, clear, 'Hear all'),
        );
        fill(
            chips,
            side !== 'both' && chip('soloed', `${sentence(side)} side`, '', hearBothSides),
            ...soloed.map((track) => trackChip('soloed', track)),
            ...muted.map((track) => trackChip('muted', track)),
        );
    });
    return element;
}
