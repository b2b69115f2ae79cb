import { button, type Choice, fill, h, select, setPressed } from '../ui/dom';
import { icon, type IconName } from '../ui/icons';
import { addCommands, type Command, commandButton } from '../ui/keys';
import { type Value, watch } from '../ui/value';
import type { Deck } from './deck';

function command(section: string, key: string, label: string, run: () => void): Command {
    const made = { key, label, run };
    addCommands(section, [made]);
    return made;
}

/** The icon takes the word's place in a narrow viewer. */
function wordOrIcon(word: string, name: IconName): HTMLElement[] {
    return [h('span', 'if-wide', word), h('span', 'if-narrow', icon(name))];
}

function playButtons(deck: Deck): HTMLElement {
    const add = (key: string, label: string, run: () => void): Command =>
        command('Listen', key, label, run);
    const play = commandButton(add('Space', 'Play or stop', () => deck.togglePlay()));
    const next = add('N', 'Play the next seam', () => deck.stepSeam(1));
    const previous = add('P', 'Play the previous seam', () => deck.stepSeam(-1));
    const again = commandButton(
        add('R', 'Play the seam again', () => deck.playMark()),
        icon('again'),
    );
    const repeat = commandButton(
        add('L', 'Keep repeating the seam', () => deck.repeats.set(!deck.repeats.get())),
        icon('loop'),
    );
    add('Home', 'Go to the start', () => {
        deck.seek(0);
        deck.viewport.centreOn(0);
    });
    watch([deck.player.isPlaying, deck.repeats, deck.mark], () => {
        fill(play, icon(deck.player.isPlaying.get() ? 'stop' : 'play'));
        setPressed(play, deck.player.isPlaying.get());
        setPressed(repeat, deck.repeats.get());
        again.disabled = !deck.mark.get();
    });
    const back = commandButton(previous, icon('previous'));
    return h('div', 'joined', back, play, commandButton(next, icon('next')), again, repeat);
}

function soloButtons(deck: Deck): HTMLElement {
    const sides = [
        ['outgoing', 'O', 'Outgoing'],
        ['incoming', 'I', 'Incoming'],
    ] as const;
    const buttons = sides.map(([side, key, text]) => {
        const solo = command('Listen', key, `Solo the ${side} side`, () => deck.toggleSolo(side));
        const element = commandButton(solo, text);
        watch([deck.side, deck.mark], () => {
            setPressed(element, deck.side.get() === side);
            element.disabled = !deck.mark.get()?.hasSides;
        });
        return element;
    });
    return h('div', 'joined solo', ...buttons);
}

function comparisonButtons(deck: Deck): HTMLElement {
    const isBefore = (): boolean => deck.take.get() === deck.comparison.get()?.before;
    command('Listen', 'B', 'Before or after the cure, or the last save', () =>
        deck.hear(isBefore() ? 'after' : 'before'),
    );
    const before = button({}, () => deck.hear('before'), 'Before');
    const after = button({}, () => deck.hear('after'), 'After');
    const element = h('div', 'joined', before, after);
    watch([deck.take, deck.comparison], () => {
        element.hidden = !deck.comparison.get();
        before.title = `Before ${deck.comparison.get()?.of ?? ''} (B)`;
        after.title = `After ${deck.comparison.get()?.of ?? ''} (B)`;
        setPressed(before, isBefore());
        setPressed(after, !isBefore());
    });
    return element;
}

function marginSelect(deck: Deck): HTMLElement {
    const choices = [1, 2, 3, 5, 8].map((seconds): Choice => [String(seconds), `± ${seconds} s`]);
    const label = 'Played on each side of a seam';
    const element = select(label, choices, String(deck.marginSeconds.get()), (seconds) => {
        deck.marginSeconds.set(Number(seconds));
        element.blur();
    });
    element.title = label;
    return element;
}

function viewButtons(deck: Deck, showsSpectrogram: Value<boolean>): HTMLElement[] {
    const { viewport } = deck;
    const add = (key: string, label: string, run: () => void): Command =>
        command('Look', key, label, run);
    const zoom = (factor: number): void => {
        const [begin, end] = viewport.span.get();
        viewport.zoom(factor, viewport.contains(deck.anchor()) ? deck.anchor() : (begin + end) / 2);
    };
    const zoomIn = add('+', 'Zoom in', () => zoom(2));
    const zoomOut = add('-', 'Zoom out', () => zoom(0.5));
    const fit = add('0', 'Show it all', () => viewport.fit());
    const samples = add('Z', 'Zoom to the samples', () => viewport.centreOn(deck.anchor(), 128));
    add('ArrowLeft', 'Scroll back', () => viewport.scrollBy(-viewport.length / 5));
    add('ArrowRight', 'Scroll on', () => viewport.scrollBy(viewport.length / 5));
    const spectrogram = commandButton(
        add('S', 'Spectrogram', () => showsSpectrogram.set(!showsSpectrogram.get())),
        ...wordOrIcon('Spectrogram', 'spectrogram'),
    );
    watch([showsSpectrogram], () => setPressed(spectrogram, showsSpectrogram.get()));
    const zooms = h(
        'div',
        'joined',
        commandButton(zoomOut, icon('minus')),
        commandButton(zoomIn, icon('plus')),
        commandButton(fit, icon('fit')),
        commandButton(samples, ...wordOrIcon('Samples', 'samples')),
    );
    return [spectrogram, zooms];
}

/** The bar above the waveform, and the keys that go with it. */
export function transport(
    deck: Deck,
    clock: HTMLElement,
    showsSpectrogram: Value<boolean>,
): HTMLElement {
    const bar = h(
        'fieldset',
        { class: 'transport', 'aria-label': 'Transport' },
        playButtons(deck),
        clock,
        marginSelect(deck),
        soloButtons(deck),
        comparisonButtons(deck),
        h('span', 'grow'),
        ...viewButtons(deck, showsSpectrogram),
    );
    watch([deck.take], () => (bar.disabled = !deck.take.get()));
    return bar;
}
