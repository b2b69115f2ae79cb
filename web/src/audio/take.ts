import type { Join, Mark, Passage } from '../model/passage';
import { allTracks, choiceAmong, type TrackChoice } from '../model/tracks';
import { attempt } from '../ui/notices';
import { Value } from '../ui/value';
import type { Peaks } from './peaks';
import { type Block, Sound } from './sound';

export type Side = 'both' | 'outgoing' | 'incoming';

/** Where a take's samples come from: the server, or the report's own data. */
export interface Supply {
    blockLength: number;
    /** `mark` is a position in the take's marks, and counts only for one side alone. */
    block: (index: number, side: Side, mark: number, tracks: TrackChoice) => Promise<Block>;
    /** Only where tracks can be muted. It gives null if a later call has overtaken it. */
    peaksOf?: (tracks: TrackChoice) => Promise<Peaks | null>;
}

/** The joins that a target's take did not draw. The takes of those joins share it. */
export interface JoinOffer {
    /** The target's name. */
    title: string;
    /** It gives null if a later call has overtaken it. */
    list: () => Promise<Join[] | null>;
    hear: (join: Join) => void;
    showTarget: () => void;
}

/** What is left of a take by the mutes and solos of its tracks. */
interface Part {
    tracks: TrackChoice;
    sound: Sound;
}

/** A passage with its audio. */
export class Take {
    /** Null until it has been mixed from end to end. */
    readonly peaks = new Value<Peaks | null>(null);
    /** The same for the tracks that are heard, while those are not all. */
    readonly partPeaks = new Value<Peaks | null>(null);
    readonly mix: Sound;
    joins?: JoinOffer;
    private part?: Part;
    private solo?: { mark: Mark; side: Side; sound: Sound };

    constructor(
        readonly passage: Passage,
        private readonly supply: Supply,
    ) {
        this.mix = this.makeSound('both', 0, allTracks);
    }

    get canChooseTracks(): boolean {
        return this.supply.peaksOf !== undefined;
    }

    /** The mutes and solos that act on it. */
    get tracks(): TrackChoice {
        return this.part?.tracks ?? allTracks;
    }

    /** From now on, `sound` has only the tracks that this lets through. */
    chooseTracks(choice: TrackChoice): void {
        const tracks = this.canChooseTracks ? choiceAmong(choice, this.passage.tracks) : allTracks;
        if (JSON.stringify(tracks) !== JSON.stringify(this.tracks)) {
            const isWhole = tracks.muted.length + tracks.soloed.length === 0;
            this.part = isWhole ? undefined : { tracks, sound: this.makeSound('both', 0, tracks) };
            this.solo = undefined;
            this.partPeaks.set(null);
        }
        if (this.part && !this.partPeaks.get()) {
            attempt(this.scan(this.part));
        }
    }

    sound(mark: Mark | null, side: Side): Sound {
        if (side === 'both' || !mark?.hasSides) {
            return this.part?.sound ?? this.mix;
        }
        if (this.solo?.mark !== mark || this.solo.side !== side) {
            const sound = this.makeSound(side, this.passage.marks.indexOf(mark), this.tracks);
            this.solo = { mark, side, sound };
        }
        return this.solo.sound;
    }

    private async scan(part: Part): Promise<void> {
        const peaks = await this.supply.peaksOf?.(part.tracks);
        if (peaks && part === this.part) {
            this.partPeaks.set(peaks);
        }
    }

    private makeSound(side: Side, mark: number, tracks: TrackChoice): Sound {
        const { rate, span } = this.passage;
        const { blockLength, block } = this.supply;
        return new Sound(rate, span, blockLength, (index) => block(index, side, mark, tracks));
    }
}
