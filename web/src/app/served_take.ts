import { deinterleave } from '../audio/sound';
import { Take } from '../audio/take';
import type { Join, Passage } from '../model/passage';
import type { Change } from '../model/script';
import type { TrackChoice } from '../model/tracks';
import { floats, get, json } from './api';
import { type Send, Work } from './work';

export interface TakeReply extends Passage {
    take: number;
    blockLength: number;
    peakLength: number;
    /** These two are for a target. */
    assumed?: Change[];
    drivers?: string[];
}

const scanning = new Work('Mixing');
const searching = new Work('Searching');

/** What the steps give, or null if they were cancelled. */
async function resultOf<T>(work: Work, steps: (send: Send) => Promise<T>): Promise<T | null> {
    let result: T | null = null;
    await work.run(async (send) => {
        result = await steps(send);
    });
    return result;
}

function argumentsOf({ muted, soloed }: TrackChoice): Record<string, string> {
    return { muted: muted.map(({ id }) => id).join(), soloed: soloed.map(({ id }) => id).join() };
}

/** Its audio comes from the server as it is needed. */
export function takeOf(reply: TakeReply): Take {
    const { take, span, blockLength, peakLength } = reply;
    return new Take(reply, {
        blockLength,
        block: async (block, side, mark, tracks) => {
            const query = { take, block, side, mark, ...argumentsOf(tracks) };
            return deinterleave(await floats(get('audio', query)));
        },
        peaksOf: (tracks) =>
            resultOf(scanning, async (send) => {
                const values = await floats(send('peaks', { take, ...argumentsOf(tracks) }));
                return { begin: span[0], length: peakLength, values };
            }),
    });
}

export function otherJoinsOf(target: string, { take }: TakeReply): Promise<Join[] | null> {
    return resultOf(searching, (send) => json<Join[]>(send('joins', { target, take })));
}
