import { Player } from '../audio/player';
import type { Sound } from '../audio/sound';
import type { Side, Take } from '../audio/take';
import { clamp, counterpart, type Mark, seamFrom, type Span } from '../model/passage';
import { allTracks, type TrackChoice } from '../model/tracks';
import { Value, watch } from '../ui/value';
import { Viewport } from './viewport';

export interface Comparison {
    before: Take;
    after: Take;
    of: 'the save' | 'the cure';
}

/** What is being looked at and listened to, and all that the transport does to it. */
export class Deck {
    readonly take = new Value<Take | null>(null);
    /** After a save, or beside a cure, `take` is one of these two. */
    readonly comparison = new Value<Comparison | null>(null);
    readonly mark = new Value<Mark | null>(null);
    readonly side = new Value<Side>('both');
    /** Mutes and solos. They stay on from take to take, and are only for listening. */
    readonly tracks = new Value<TrackChoice>(allTracks);
    /** Where playing starts, in frames. */
    readonly cursor = new Value(0);
    /** How much is played on each side of a seam. */
    readonly marginSeconds = new Value(3);
    readonly repeats = new Value(false);
    readonly viewport = new Viewport();
    readonly player = new Player(() => this.onEnd());
    private isPlayingMark = false;
    /** The playhead is where the marker put it, and the user has not moved it since. */
    private isAtMark = false;

    constructor() {
        watch([this.take, this.tracks], () => this.take.get()?.chooseTracks(this.tracks.get()));
        this.tracks.onChange(() => {
            const sound = this.sound();
            if (sound) {
                this.player.continueWith(sound);
            }
        });
    }

    /** From its start, or at the seam that it was made for. */
    show(take: Take | null): void {
        this.player.stop();
        this.comparison.set(null);
        this.side.set('both');
        this.mark.set(null);
        this.take.set(take);
        this.cursor.set(take?.passage.span[0] ?? 0);
        if (take) {
            const { span, marks, focus, rate } = take.passage;
            this.viewport.setBounds(span);
            this.viewport.fit();
            this.mark.set(marks[focus ?? -1] ?? null);
            this.isAtMark = true;
            this.player.prepare(rate);
        }
    }

    /** Another take of the same thing: the view, the marker and the playing all go on. */
    replace(take: Take, comparison: Comparison | null): void {
        const { span, marks, focus, rate } = take.passage;
        if (rate !== this.take.get()?.passage.rate) {
            this.show(take);
        }
        const last = this.mark.get();
        const side = this.side.get();
        const earlier = this.take.get()?.passage;
        const own = marks[focus ?? -1];
        const isOnOwnSeam = last !== null && last === earlier?.marks[earlier.focus ?? -1];
        const mark = (isOnOwnSeam ? own : last && counterpart(marks, last)) ?? own ?? null;
        // An edit may have moved the seam, and the place that counts is the one beside it.
        const shift = isOnOwnSeam && own ? own.at - last.at : 0;
        const [begin, end] = this.viewport.span.get();
        this.side.set('both');
        this.mark.set(mark);
        this.comparison.set(comparison);
        this.take.set(take);
        this.side.set(mark?.hasSides ? side : 'both');
        this.viewport.setBounds(span);
        this.cursor.set(clamp(this.cursor.get() + shift, ...span));
        if (shift !== 0) {
            this.viewport.centreOn((begin + end) / 2 + shift, end - begin);
        }
        this.player.continueWith(take.sound(mark, this.side.get()), shift);
    }

    sound(): Sound | undefined {
        return this.take.get()?.sound(this.mark.get(), this.side.get());
    }

    position(): number {
        return this.player.isPlaying.get() ? this.player.position() : this.cursor.get();
    }

    togglePlay(): void {
        if (this.player.isPlaying.get()) {
            this.cursor.set(this.player.position());
            this.player.stop();
        } else {
            this.playOn();
        }
    }

    seek(frame: number): void {
        const span = this.take.get()?.passage.span ?? [0, 0];
        this.cursor.set(clamp(Math.round(frame), ...span));
        this.leaveMark();
        if (this.player.isPlaying.get()) {
            this.playOn();
        }
    }

    playMark(mark = this.mark.get()): void {
        const take = this.take.get();
        if (!take || !mark) {
            return;
        }
        if (mark !== this.mark.get()) {
            this.side.set('both');
            this.mark.set(mark);
        }
        const [from, to] = this.spanAround(mark);
        this.cursor.set(Math.max(take.passage.span[0], from));
        this.isPlayingMark = true;
        this.isAtMark = true;
        this.player.play(take.sound(mark, this.side.get()), [this.cursor.get(), to]);
    }

    /** Plays it, and brings it to the middle with no more around it than is useful. */
    visitMark(mark: Mark): void {
        const rate = this.take.get()?.passage.rate ?? 0;
        const widest = 5 * this.marginSeconds.get() * rate;
        this.playMark(mark);
        this.viewport.centreOn(mark.at, Math.min(this.viewport.length, widest));
    }

    stepSeam(direction: 1 | -1): void {
        const marks = this.take.get()?.passage.marks ?? [];
        const seam = seamFrom(marks, this.anchor(), direction);
        if (seam) {
            this.visitMark(seam);
        }
    }

    /** Choosing the same side again goes back to both. */
    toggleSolo(side: Side): void {
        if (this.mark.get()?.hasSides) {
            this.side.set(this.side.get() === side ? 'both' : side);
            this.playMark();
        }
    }

    hear(version: 'before' | 'after'): void {
        const comparison = this.comparison.get();
        if (comparison) {
            this.side.set('both');
            this.replace(comparison[version], comparison);
            // While a seam repeats, the other version goes on from the same place.
            if (!this.player.isPlaying.get() || (this.isPlayingMark && !this.repeats.get())) {
                this.playMark();
            }
        }
    }

    /** The frame that the user is attending to: the marker, unless they have moved on from it. */
    anchor(): number {
        const mark = this.mark.get();
        return mark && this.isAtMark ? mark.at : this.position();
    }

    private spanAround({ at }: Mark): Span {
        const margin = Math.round(this.marginSeconds.get() * (this.take.get()?.passage.rate ?? 0));
        return [at - margin, at + margin];
    }

    /** A side is soloed only around its seam. Further off it would be all the music, or silence. */
    private leaveMark(): void {
        const mark = this.mark.get();
        const [from, to] = mark ? this.spanAround(mark) : [0, 0];
        this.isAtMark = false;
        if (this.cursor.get() < from || this.cursor.get() >= to) {
            this.side.set('both');
        }
    }

    private playOn(): void {
        this.leaveMark();
        const sound = this.sound();
        const mark = this.mark.get();
        if (sound) {
            const from = this.cursor.get() < sound.span[1] ? this.cursor.get() : sound.span[0];
            const to = mark && this.side.get() !== 'both' ? this.spanAround(mark)[1] : Infinity;
            this.isPlayingMark = false;
            this.player.play(sound, [from, to]);
        }
    }

    private onEnd(): void {
        if (this.isPlayingMark && this.repeats.get()) {
            this.playMark();
        }
    }
}
