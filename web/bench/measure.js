// Times the page in Chromium, and prints the times in milliseconds as JSON. See bench_page.py.
// Usage: node measure.js PROJECT_FOLDER TARGET WORK_UNIT WAV
import { launch, openPage, rowsOf, shown } from '../test/support/browser.js';
import { Sandbox } from '../test/support/segue.js';
import { timeClicks, timeSave, watchClicks } from './timing.js';

const [project, target, workUnit, wav] = process.argv.slice(2);
const commonRates = [44100, 48000];

async function timeSeams(page) {
    await page.getByRole('button', { name: 'Check the selection' }).click();
    await page.getByRole('tab', { name: 'Matrix' }).click();
    await page.getByRole('gridcell').first().waitFor({ timeout: 900_000 });
    const times = [];
    for (let i = 0; i < Math.min(6, await rowsOf(page, 'Containers').count()); i++) {
        await rowsOf(page, 'Containers').nth(i).click();
        await page.waitForTimeout(500);
        times.push(...(await timeClicks(page, page.getByRole('gridcell'), 12)));
    }
    return times;
}

/** Scrolls a little on each frame, and returns the times between frames. */
async function scroll(canvas) {
    const frame = () => new Promise(requestAnimationFrame);
    const times = [];
    for (let last = await frame(); times.length < 120;) {
        canvas.dispatchEvent(new WheelEvent('wheel', { deltaX: 12, cancelable: true }));
        const now = await frame();
        times.push(now - last);
        last = now;
    }
    return times;
}

async function timeScrolling(page) {
    await page.getByLabel('Length', { exact: true }).fill('1h');
    await page.keyboard.press('Enter');
    await page.getByRole('timer').getByText('/ 1:00:00').waitFor();
    await shown(page, '');
    const times = [];
    for (const zoomSteps of [1, 3, 3, 3, 3]) {
        for (let step = 0; step < zoomSteps; step++) {
            await page.keyboard.press('+');
        }
        times.push(...(await page.getByRole('img', { name: 'Waveform' }).evaluate(scroll)));
    }
    return times;
}

const sandbox = new Sandbox();
const browser = await launch();
try {
    const url = await sandbox.serve(project, target, '-t', '2m');
    const page = await openPage(browser, url, { rates: commonRates });
    await shown(page, '');
    const saves = [];
    for (const file of [workUnit, wav, workUnit, wav, workUnit, wav]) {
        saves.push(await timeSave(page, file));
    }
    await page.evaluate(watchClicks);
    const markers = await timeClicks(page, rowsOf(page, 'Markers'), 8);
    const frames = await timeScrolling(page);
    const seams = await timeSeams(page);
    console.log(JSON.stringify({ markers, seams, saves, frames }));
} finally {
    await browser.close();
    await sandbox.close();
}
