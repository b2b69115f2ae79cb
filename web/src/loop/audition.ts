import { Player } from '../audio/player';
import { Value } from '../ui/value';
import type { LoopEditor } from './editor';
import { firstOf, joinAfter } from './points';

/** The most that is played or drawn on each side of the join. */
export const widestSeconds = 8;

/** Plays the new file as a game would: across its join, or on from any place. */
export class Audition {
    readonly marginSeconds = new Value(3);
    readonly repeats = new Value(false);
    readonly player = new Player(() => this.repeats.get() && this.playJoin());

    constructor(private readonly editor: LoopEditor) {
        // What is playing is no longer the file, so the new join is played once it is known to be good.
        let isWaiting = false;
        editor.points.onChange(() => {
            isWaiting ||= this.player.isPlaying.get();
            this.player.stop();
        });
        editor.plan.onChange(() => {
            if (editor.plan.get() && isWaiting && !this.player.isPlaying.get()) {
                this.playJoin();
            }
            isWaiting &&= !editor.plan.get();
        });
        editor.isShown.onChange(() => {
            isWaiting = false;
            this.player.stop();
        });
    }

    /** In the frames of the looped sound. */
    join(): number {
        const { points, looped } = this.editor;
        const now = points.get();
        return now && looped ? joinAfter(now, widestSeconds * looped.rate) : 0;
    }

    playJoin(): void {
        const { looped } = this.editor;
        if (looped) {
            const margin = this.marginSeconds.get() * looped.rate;
            this.player.play(looped, [this.join() - margin, this.join() + margin]);
        }
    }

    /** From a frame of the recording, until it is stopped. */
    playFrom(frame: number): void {
        const { points, looped } = this.editor;
        const now = points.get();
        if (now && looped && frame < now.end) {
            this.player.play(looped, [Math.max(0, frame - firstOf(now)), looped.span[1]]);
        }
    }

    toggle(): void {
        if (this.player.isPlaying.get()) {
            this.player.stop();
        } else {
            this.playJoin();
        }
    }
}
