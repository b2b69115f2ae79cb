import { adjustAt, holdFrom, movesOf, recordMove, valueAt } from '../model/automation';
import { eventNames } from '../model/catalog';
import { button, clipped, fill, h, setPressed } from '../ui/dom';
import { counted } from '../ui/format';
import { icon } from '../ui/icons';
import { watch } from '../ui/value';
import type { Deck } from '../viewer/deck';
import type { Choices } from './choices';

// All that is done here goes into the script, so a render repeats what was heard.

/** Far enough ahead of the playhead for the new take to be playing by then. */
const reactionSeconds = 0.3;

/** A fader or a mute. Its ramp keeps a move from clicking. */
interface Control {
    name: string;
    usual: string;
    ramp: string;
}

interface LayerStrip {
    element: HTMLElement;
    update: () => void;
}

function playheadSeconds(deck: Deck): number {
    return deck.position() / (deck.take.get()?.passage.rate ?? 1);
}

/** The time that the controls show and change. */
function controlSeconds(deck: Deck): number {
    const seconds = playheadSeconds(deck) + (deck.player.isPlaying.get() ? reactionSeconds : 0);
    return Number(seconds.toFixed(2));
}

function layerStrip(choices: Choices, deck: Deck, layer: string): LayerStrip {
    const volume: Control = { name: `volume:${layer}`, usual: '0', ramp: '0.1s' };
    const mute: Control = { name: `mute:${layer}`, usual: 'off', ramp: '0.02s' };
    const valueOf = ({ name, usual }: Control): string =>
        valueAt(choices.script.get(), name, controlSeconds(deck)) || usual;
    const set = ({ name, usual, ramp }: Control, value: string): void =>
        choices.editScript((script) =>
            deck.player.isPlaying.get()
                ? recordMove(script, controlSeconds(deck), { name, value, ramp })
                : adjustAt(script, name, controlSeconds(deck), value, usual),
        );
    const hold = (): void =>
        choices.editScript((script) => {
            for (const { name, usual } of [volume, mute]) {
                holdFrom(script, name, controlSeconds(deck), usual);
            }
        });

    const range = { type: 'range', min: -48, max: 12, step: 0.5, title: 'Double-click for 0 dB' };
    const fader = h('input', { ...range, 'aria-label': `Volume of ${layer}` });
    fader.addEventListener('input', () => set(volume, fader.value));
    fader.addEventListener('dblclick', () => set(volume, volume.usual));
    const readout = h('span', 'time');
    const muteButton = button(
        { class: 'mute', 'aria-label': `Mute ${layer}`, title: 'Mute' },
        () => set(mute, valueOf(mute) === 'on' ? 'off' : 'on'),
        'M',
    );
    const moves = h('span');
    const title = 'Forget the moves, and keep this level for the whole length';
    const attributes = {
        class: 'quiet moves',
        'aria-label': `Forget the moves of ${layer}`,
        title,
    };
    const holdButton = button(attributes, hold, moves, icon('close'));
    return {
        element: h('div', 'bar layer', clipped(layer), muteButton, fader, readout, holdButton),
        update: () => {
            const decibels = parseFloat(valueOf(volume));
            const script = choices.script.get();
            const count = movesOf(script, volume.name).length + movesOf(script, mute.name).length;
            fader.value = String(decibels);
            readout.textContent = `${decibels > 0 ? '+' : ''}${decibels.toFixed(1)} dB`;
            setPressed(muteButton, valueOf(mute) === 'on');
            moves.textContent = counted(count, 'move');
            holdButton.style.visibility = count > 0 ? 'visible' : 'hidden';
        },
    };
}

function postEvent(choices: Choices, deck: Deck, name: string): void {
    const time = `${(playheadSeconds(deck) + reactionSeconds).toFixed(2)}s`;
    choices.editScript((script) => script.at.push({ name, value: null, time, ramp: '' }));
    if (!deck.player.isPlaying.get()) {
        deck.togglePlay();
    }
}

/** A fader and a mute for each layer of a scene, and a button for each event. */
export function scenePanel(choices: Choices, deck: Deck): HTMLElement {
    const layers = h('div', 'layers');
    const events = h('div', 'pads');
    let strips: LayerStrip[] = [];
    let timer = 0;
    const update = (): void => {
        clearTimeout(timer);
        strips.forEach((strip) => strip.update());
        if (deck.player.isPlaying.get() && strips.length > 0) {
            timer = window.setTimeout(update, 100);
        }
    };
    watch([choices.catalog], () => {
        const catalog = choices.catalog.get();
        strips = catalog.layers.map((layer) => layerStrip(choices, deck, layer));
        fill(layers, ...strips.map((strip) => strip.element));
        const pads = (strips.length > 0 ? eventNames(catalog) : []).map((name) =>
            button({}, () => postEvent(choices, deck, name), icon('event'), clipped(name)),
        );
        fill(events, ...pads, pads.length === 0 && h('p', 'dim', 'This scene has no events.'));
        update();
    });
    watch([choices.script, deck.cursor, deck.player.isPlaying], update);
    return h(
        'div',
        {},
        h(
            'section',
            'column grow',
            h('h3', {}, 'Layers: moves made while it plays are recorded'),
            layers,
        ),
        h('section', 'column events', h('h3', {}, 'Events, posted at the playhead'), events),
    );
}
