import { peaksOfSamples } from '../audio/peaks';
import type { Block } from '../audio/sound';
import { type Side, Take } from '../audio/take';
import type { Check, Seam } from '../model/check';
import { type Diagnostic, diagnostic, Failure } from '../model/diagnostic';
import type { Passage } from '../model/passage';

// The data that `segue check --report` puts into the file.

interface EmbeddedAudio {
    /** In base64. */
    flac: string;
    gain: number;
}

interface EmbeddedTake extends Passage {
    audio: Partial<Record<Side, EmbeddedAudio>>;
}

export interface EmbeddedCheck {
    check: Check;
    /** By the id of their matrix. */
    seams: Record<string, Seam[]>;
    /** By the id of their seam. */
    takes: Record<string, EmbeddedTake>;
}

export interface Report {
    checks: EmbeddedCheck[];
    /** Why other sources could not be checked. */
    failures: Diagnostic[];
}

export function readReport(): Report {
    return JSON.parse(document.getElementById('data')?.textContent ?? '') as Report;
}

async function decode({ audio, rate, span }: EmbeddedTake, side: Side): Promise<Block> {
    const embedded = audio[side];
    if (!embedded) {
        const message = 'this side was left out, to keep the report small enough to send';
        throw new Failure(diagnostic('note', message));
    }
    const bytes = Uint8Array.from(atob(embedded.flac), (letter) => letter.charCodeAt(0));
    // A context of the same rate, or the browser would resample it.
    const decoded = await new OfflineAudioContext(2, 1, rate).decodeAudioData(bytes.buffer);
    const channel = (index: number): Block[0] => {
        const samples = new Float32Array(span[1] - span[0]);
        decoded.copyFromChannel(samples, index);
        return samples.map((sample) => sample * embedded.gain);
    };
    return [channel(0), channel(1)];
}

export async function takeOf(embedded: EmbeddedTake): Promise<Take> {
    const { span, marks, focus } = embedded;
    // Only the seam that it was made for has its sides.
    const heard = marks.map((mark, i) => ({ ...mark, hasSides: mark.hasSides && i === focus }));
    const take = new Take(
        { ...embedded, marks: heard },
        { blockLength: span[1] - span[0], block: (_, side) => decode(embedded, side) },
    );
    take.peaks.set(peaksOfSamples(await take.mix.blockAt(span[0]), span[0]));
    return take;
}
