/** Each chunk's name, and where its body lies. */
function chunksOf(bytes, from = 12, to = bytes.length) {
    const chunks = [];
    for (let at = from; at + 8 <= to;) {
        const size = bytes.readUInt32LE(at + 4);
        chunks.push({ name: bytes.toString('latin1', at, at + 4), start: at + 8, size });
        at += 8 + size + (size % 2);
    }
    return chunks;
}

/** Reads a stereo WAV of floats, with its markers in frames. */
export function readWav(bytes) {
    const chunks = chunksOf(bytes);
    const find = (name) => chunks.find((chunk) => chunk.name === name);
    const { start, size } = find('data');
    const stereo = new Float32Array(new Uint8Array(bytes.subarray(start, start + size)).buffer);
    const labels = chunks
        .filter((chunk) => chunk.name === 'LIST')
        .flatMap((list) => chunksOf(bytes, list.start + 4, list.start + list.size))
        .filter((chunk) => chunk.name === 'labl');
    const markers = labels.map((label, index) => ({
        at: bytes.readUInt32LE(find('cue ').start + 4 + 24 * index + 20),
        label: bytes.toString('utf8', label.start + 4, label.start + label.size - 1),
    }));
    return { rate: bytes.readUInt32LE(find('fmt ').start + 4), stereo, markers };
}

/** A WAV of interleaved stereo floats at 48 kHz. */
export function wavOf(stereo) {
    const head = Buffer.alloc(44);
    head.write('RIFF....WAVEfmt ');
    head.writeUInt32LE(36 + stereo.byteLength, 4);
    head.writeUInt32LE(16, 16);
    head.writeUInt16LE(3, 20);
    head.writeUInt16LE(2, 22);
    head.writeUInt32LE(48000, 24);
    head.writeUInt32LE(48000 * 8, 28);
    head.writeUInt16LE(8, 32);
    head.writeUInt16LE(32, 34);
    head.write('data', 36);
    head.writeUInt32LE(stereo.byteLength, 40);
    return Buffer.concat([head, Buffer.from(stereo.buffer)]);
}
