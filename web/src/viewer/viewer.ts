import { type Clip, partsOf } from '../model/passage';
import { commandLine } from '../ui/command_line';
import { clipped, fill, h } from '../ui/dom';
import { counted, formatTime } from '../ui/format';
import { icon } from '../ui/icons';
import { watch } from '../ui/value';
import type { Deck } from './deck';
import { addGestures, lanesHandle } from './gestures';
import { OtherJoins } from './other_joins';
import { overview } from './overview';
import { Picture } from './picture';
import { solosView } from './solos';
import { colourOfMark } from './strip';
import { transport } from './transport';

/** Moves the line and the clock with the sound, and turns the page when it runs out of sight. */
function followPlaying(deck: Deck, line: HTMLElement, clock: HTMLElement): void {
    const { viewport, player } = deck;
    const place = (): void => {
        const { rate = 1, span = [0, 0] } = deck.take.get()?.passage ?? {};
        const share = (deck.position() - viewport.span.get()[0]) / viewport.length;
        line.hidden = !deck.take.get() || share < 0 || share > 1;
        line.style.transform = `translateX(${100 * share}%)`;
        const length = h('small', {}, ` / ${formatTime(span[1] / rate, 0)}`);
        fill(clock, formatTime(deck.position() / rate), length);
    };
    let request = 0;
    let wasInSight = false;
    const animate = (): void => {
        cancelAnimationFrame(request);
        // Closer in, the pages would turn too fast to be read.
        const isWide = viewport.length > 4 * (deck.take.get()?.passage.rate ?? 0);
        if (wasInSight && isWide && deck.position() > viewport.span.get()[1]) {
            viewport.scrollBy(viewport.length * 0.9);
        }
        wasInSight = player.isPlaying.get() && viewport.contains(deck.position());
        place();
        request = player.isPlaying.get() ? requestAnimationFrame(animate) : 0;
    };
    watch([player.isPlaying], animate);
    watch([deck.take, deck.cursor, viewport.span], () => {
        wasInSight = false;
        place();
    });
}

/** "2 missing files", "1 source not rendered". */
function problemsIn(clips: Clip[]): string[] {
    return [...new Set(clips.map((clip) => clip.problem))].filter(Boolean).map((problem) => {
        const { size } = new Set(clips.filter((c) => c.problem === problem).map((c) => c.name));
        return problem === 'not rendered'
            ? `${counted(size, 'source')} not rendered`
            : counted(size, `${problem} file`);
    });
}

/** The take's name, and what made the selected marker. */
function caption(deck: Deck): HTMLElement {
    const element = h('div', { class: 'caption', role: 'group', 'aria-label': 'Now showing' });
    watch([deck.take, deck.mark], () => {
        const passage = deck.take.get()?.passage;
        const mark = deck.mark.get();
        if (!passage) {
            fill(element);
            return;
        }
        const { title, marks, clips, rate, command } = passage;
        const seams = new Set(marks.filter((m) => m.isSeam).map((m) => m.at)).size;
        const hint = seams > 0 ? `${counted(seams, 'seam')} · N plays the next` : 'No seams';
        const about = mark ? mark.reason || partsOf(mark)[1] : hint;
        fill(
            element,
            clipped(title, 'title'),
            mark && h('span', { style: `color:${colourOfMark(mark)}` }, partsOf(mark)[0]),
            mark && h('span', 'time', formatTime(mark.at / rate)),
            mark?.loopOf && h('span', 'tag loop-sign', icon('loop'), `${mark.loopOf} loops`),
            clipped(about === title ? '' : about, 'dim grow'),
            command && commandLine(command),
            ...problemsIn(clips).map((text) => h('span', 'error', text)),
        );
    });
    return element;
}

/** The transport, the waveform and the lanes. `placeholder` shows while there is no take. */
export function viewer(deck: Deck, placeholder: HTMLElement): HTMLElement {
    const picture = new Picture(deck);
    const line = h('div', 'playhead');
    const clock = h('div', { class: 'clock', role: 'timer' });
    addGestures(picture, deck);
    followPlaying(deck, line, clock);

    const joins = new OtherJoins(deck);
    picture.trackList.element.append(lanesHandle(picture));
    const stage = h(
        'div',
        'stage',
        h('div', 'gutter', solosView(deck), picture.trackList.element),
        h('div', 'plot', overview(deck), h('div', 'picture', picture.canvas, line)),
    );
    const shown = h(
        'div',
        'take',
        h('div', 'column grow', h('div', 'bar above', caption(deck), joins.button), stage),
        joins.element,
    );
    const element = h(
        'section',
        { class: 'viewer', 'aria-label': 'Viewer' },
        transport(deck, clock, picture.showsSpectrogram),
        shown,
        placeholder,
    );
    watch([deck.take, picture.isComplete], () => {
        shown.hidden = !deck.take.get();
        placeholder.hidden = !shown.hidden;
        element.setAttribute('aria-busy', String(!shown.hidden && !picture.isComplete.get()));
    });
    return element;
}
