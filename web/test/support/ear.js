// Records what the page sends to the sound card. The page has no hook for this.
import assert from 'node:assert/strict';

/** Runs in the browser, ahead of the page. */
export function installEar(rates) {
    // Firefox starts on a blank page, which has no worklets.
    if (!window.isSecureContext) {
        return;
    }
    const worklet = `registerProcessor('ear', class extends AudioWorkletProcessor {
        constructor() {
            super();
            this.port.onmessage = () => this.port.postMessage('flushed');
        }
        process([input]) {
            if (input.length > 0) this.port.postMessage(input);
            return true;
        }
    });`;
    const RealContext = window.AudioContext;
    const ear = { contexts: new Map(), blocks: [], firstSoundAt: null, fellBehind: false };
    window.ear = ear;

    // A worklet takes a while to load, so its context is made first and handed to the page.
    const prepare = async (sampleRate) => {
        const context = new RealContext({ sampleRate });
        ear.contexts.set(sampleRate, context);
        const module = `data:text/javascript,${encodeURIComponent(worklet)}`;
        await context.audioWorklet.addModule(module);
        const tap = new AudioWorkletNode(context, 'ear', { channelCountMode: 'explicit' });
        tap.port.onmessage = ({ data }) => {
            if (data === 'flushed') {
                tap.onFlushed();
            } else if (ear.blocks.length > 0 || data[0].some((sample) => sample !== 0)) {
                ear.firstSoundAt ??= performance.now();
                ear.blocks.push(data);
            }
        };
        tap.connect(context.destination);
        Object.defineProperty(context, 'destination', { value: tap });
    };
    ear.isReady = Promise.all(rates.map(prepare));
    window.AudioContext = function ({ sampleRate }) {
        return ear.contexts.get(sampleRate) ?? new RealContext({ sampleRate });
    };

    /** Hands over what has been heard, as interleaved floats in base64, and starts afresh. */
    ear.take = async () => {
        for (const { destination: tap } of ear.contexts.values()) {
            await new Promise((resolve) => {
                tap.onFlushed = resolve;
                tap.port.postMessage('flush');
            });
        }
        const stereo = new Float32Array(ear.blocks.length * 256);
        ear.blocks.forEach((channels, block) =>
            channels.forEach((samples, channel) =>
                samples.forEach((sample, i) => (stereo[block * 256 + 2 * i + channel] = sample)),
            ),
        );
        const { fellBehind } = ear;
        Object.assign(ear, { blocks: [], firstSoundAt: null, fellBehind: false });
        const reader = new FileReader();
        reader.readAsDataURL(new Blob([stereo]));
        await new Promise((resolve) => (reader.onload = resolve));
        return { data: reader.result.split(',')[1] ?? '', fellBehind };
    };

    new MutationObserver(() => {
        ear.fellBehind ||= /fell behind/.test(document.querySelector('.notices')?.textContent);
    }).observe(document, { childList: true, subtree: true });
}

async function takeRecording(page) {
    const { data, fellBehind } = await page.evaluate(() => window.ear.take());
    const stereo = new Float32Array(new Uint8Array(Buffer.from(data, 'base64')).buffer);
    return { stereo, fellBehind };
}

/**
 * Does `start`, and returns what is played until the page stops by itself. A busy machine can make
 * the page fall behind, which it says: `again` then gets another try. `label` is that of the play button.
 */
export async function listen(
    page,
    start,
    again = () => page.keyboard.press('r'),
    label = 'Play or stop',
) {
    for (let act = start, tries = 0; tries < 8; act = again, tries++) {
        await takeRecording(page);
        await page.evaluate((label) => {
            const play = document.querySelector(`[aria-label="${label}"]`);
            window.ear.hasEnded = false;
            new MutationObserver((changes, observer) => {
                if (play.ariaPressed === 'false' && changes.some((c) => c.oldValue === 'true')) {
                    window.ear.hasEnded = true;
                    observer.disconnect();
                }
            }).observe(play, { attributeFilter: ['aria-pressed'], attributeOldValue: true });
        }, label);
        await act();
        await page.waitForFunction(() => window.ear.hasEnded, null, { polling: 50 });
        const { stereo, fellBehind } = await takeRecording(page);
        if (!fellBehind) {
            return stereo;
        }
        await page.locator('.notices').evaluate((notices) => notices.replaceChildren());
    }
    throw new Error('playback fell behind every time');
}

/** The player ramps in and out, over fewer frames than this. */
const edge = 256;

/** The frame of `heard` at which it has frames `from` to `to` of `reference`, or null. */
export function findIn(heard, reference, from, to, tolerance = 2e-6) {
    const wanted = reference.subarray(2 * from, 2 * to);
    const loudest = wanted.reduce((a, x, i) => (Math.abs(x) > Math.abs(wanted[a]) ? i : a), 0);
    assert.ok(Math.abs(wanted[loudest]) > 100 * tolerance, 'the reference is silent there');
    // The recording leaves out the silence at both of its ends.
    for (let shift = -(loudest & ~1); shift + loudest < heard.length; shift += 2) {
        const isSame = (x, i) => Math.abs((heard[shift + i] ?? 0) - x) <= tolerance;
        if (isSame(wanted[loudest], loudest) && wanted.every(isSame)) {
            return shift / 2;
        }
    }
    return null;
}

/** Sample for sample, and with nothing after it. */
export function assertHeard(heard, reference, from, to, tolerance) {
    const found = findIn(heard, reference, from + edge, to - edge, tolerance);
    assert.notEqual(found, null, `frames ${from} to ${to} were not what was played`);
    const after = heard.subarray(2 * (found + to - from - edge + 1));
    assert.ok(
        after.every((sample) => sample === 0),
        `it played on past frame ${to}`,
    );
}
