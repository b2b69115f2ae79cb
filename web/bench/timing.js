// What the page's benchmarks share. Times are in milliseconds.
import { readFileSync, writeFileSync } from 'node:fs';

import { shown } from '../test/support/browser.js';

/** Notes when the mouse goes down, and whether the first audio after that starts in silence. */
export function watchClicks() {
    document.addEventListener('mousedown', ({ timeStamp }) => (window.click = { timeStamp }), true);
    const { start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function (...times) {
        const first = this.buffer.getChannelData(0).subarray(0, 64);
        window.click.startsSilent ??= first.every((sample) => sample === 0);
        start.apply(this, times);
    };
}

/** Null where the music itself is silent at first. */
async function timeClick(page, element) {
    await element.scrollIntoViewIfNeeded();
    await page.evaluate(() => window.ear.take());
    await element.click();
    const isOver = () => window.click.startsSilent || window.ear.firstSoundAt !== null;
    await page.waitForFunction(isOver, null, { polling: 250 });
    const time = await page.evaluate(() =>
        window.click.startsSilent ? null : window.ear.firstSoundAt - window.click.timeStamp,
    );
    await shown(page, '');
    await page.keyboard.press('Space');
    await page.waitForTimeout(200);
    return time;
}

export async function timeClicks(page, elements, most) {
    const times = [];
    for (let i = 0; i < Math.min(most, await elements.count()); i++) {
        times.push(await timeClick(page, elements.nth(i)));
    }
    return times.filter((time) => time !== null);
}

/** From writing the file to the viewer having drawn the new take in full. */
export async function timeSave(page, file) {
    await page.locator('.viewer').evaluate((viewer) => {
        window.drawnAt = null;
        new MutationObserver((_, observer) => {
            if (viewer.ariaBusy === 'false') {
                window.drawnAt = Date.now();
                observer.disconnect();
            }
        }).observe(viewer, { attributeFilter: ['aria-busy'] });
    });
    writeFileSync(file, readFileSync(file));
    const savedAt = Date.now();
    await page.waitForFunction(() => window.drawnAt, null, { polling: 250 });
    return (await page.evaluate(() => window.drawnAt)) - savedAt;
}
