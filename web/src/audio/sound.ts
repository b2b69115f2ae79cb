import { clampSpan, type Span } from '../model/passage';

/** Left and right. */
export type Block = readonly [Float32Array<ArrayBuffer>, Float32Array<ArrayBuffer>];

export function deinterleave(stereo: Float32Array): Block {
    const left = new Float32Array(stereo.length / 2);
    const right = new Float32Array(stereo.length / 2);
    for (let i = 0; i < left.length; i++) {
        left[i] = stereo[2 * i] ?? 0;
        right[i] = stereo[2 * i + 1] ?? 0;
    }
    return [left, right];
}

/** 64 MiB of the server's blocks, or nearly three minutes. */
const blocksKept = 256;

/** Audio of any length, of which only the blocks that were used last are in memory. */
export class Sound {
    private readonly loaded = new Map<number, Block>();
    private readonly loading = new Map<number, Promise<Block>>();

    constructor(
        readonly rate: number,
        readonly span: Span,
        private readonly blockLength: number,
        private readonly fetchBlock: (index: number) => Promise<Block>,
    ) {}

    /** The first frame of the block that holds `frame`. */
    blockStart(frame: number): number {
        return this.span[0] + this.indexOf(frame) * this.blockLength;
    }

    blockAt(frame: number): Promise<Block> {
        const index = this.indexOf(frame);
        const block = this.loaded.get(index);
        if (block) {
            return Promise.resolve(this.keep(index, block));
        }
        const pending =
            this.loading.get(index) ??
            this.fetchBlock(index)
                .then((fetched) => this.keep(index, fetched))
                .finally(() => this.loading.delete(index));
        this.loading.set(index, pending);
        return pending;
    }

    has(span: Span): boolean {
        return this.blockStarts(span).every((frame) => this.loaded.has(this.indexOf(frame)));
    }

    /** One block at a time, so that the player's requests never wait behind many. */
    async load(span: Span, isWanted: () => boolean = () => true): Promise<void> {
        for (const frame of this.blockStarts(span)) {
            if (isWanted()) {
                await this.blockAt(frame);
            }
        }
    }

    /** What is not loaded reads as silence. */
    read(channel: 0 | 1, [begin, end]: Span): Float32Array {
        const samples = new Float32Array(end - begin);
        for (const start of this.blockStarts([begin, end])) {
            const part = this.loaded.get(this.indexOf(start))?.[channel];
            if (part) {
                const inside = part.subarray(Math.max(0, begin - start), end - start);
                samples.set(inside, Math.max(0, start - begin));
            }
        }
        return samples;
    }

    private indexOf(frame: number): number {
        return Math.floor((frame - this.span[0]) / this.blockLength);
    }

    private blockStarts(span: Span): number[] {
        const [begin, end] = clampSpan(span, this.span);
        const starts = [];
        for (let at = this.blockStart(begin); at < end && begin < end; at += this.blockLength) {
            starts.push(at);
        }
        return starts;
    }

    private keep(index: number, block: Block): Block {
        // A Map goes by insertion, so the first entry is the one unused for longest.
        this.loaded.delete(index);
        this.loaded.set(index, block);
        const [oldest] = this.loaded.keys();
        if (this.loaded.size > blocksKept && oldest !== undefined) {
            this.loaded.delete(oldest);
        }
        return block;
    }
}
