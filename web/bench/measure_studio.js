// Times the page on the troubled studio project, and prints JSON. See bench_studio_page.py.
// Usage: node measure_studio.js PROJECT_FOLDER PLAYLIST WORK_UNIT WAV
import { readFileSync, statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';

import { launch, openPage, rowsOf, shown, until } from '../test/support/browser.js';
import { checked } from '../test/support/findings.js';
import { Sandbox } from '../test/support/segue.js';
import { timeClicks, timeSave, watchClicks } from './timing.js';

const [project, playlist, workUnit, wav] = process.argv.slice(2);
const longest = 300_000;

async function time(work) {
    const start = performance.now();
    await work();
    return performance.now() - start;
}

/** From each key going down to the frame after it. */
async function timeKeys(page, text) {
    await page.evaluate(() => {
        window.keyTimes = [];
        document.onkeydown = ({ timeStamp }) =>
            requestAnimationFrame(() => window.keyTimes.push(performance.now() - timeStamp));
    });
    await page.keyboard.type(text, { delay: 150 });
    return page.evaluate(() => window.keyTimes);
}

/** Playwright's own waits look too seldom to time by. */
function appearance(page, selector, text = '') {
    const isThere = ([selector, text]) =>
        [...document.querySelectorAll(selector)].some((one) => one.textContent.includes(text));
    return page.waitForFunction(isThere, [selector, text], { polling: 20, timeout: longest });
}

/** Until the server has stopped working on it. */
async function timeCancel(page, url) {
    const isBusy = async () => {
        const { tasks } = await (await fetch(`${url}api/state`)).json();
        return Object.keys(tasks).length > 0;
    };
    await page.keyboard.press('e');
    await until(isBusy);
    await page.getByRole('button', { name: 'Cancel checking' }).click();
    return time(() => until(async () => !(await isBusy())));
}

async function timeListening(page) {
    await page.keyboard.press('/');
    const search = await timeKeys(page, playlist.toLowerCase());
    const select = await time(async () => {
        await page.keyboard.press('Enter');
        await appearance(page, '.viewer[aria-busy=false] .caption', playlist);
    });
    const saves = [];
    for (const file of [workUnit, wav, workUnit, wav]) {
        saves.push(await timeSave(page, file));
        await page.waitForTimeout(1000);
    }
    return { search, select, saves };
}

async function timeChecking(page) {
    const firstFinding = await time(async () => {
        await page.keyboard.press('e');
        await appearance(page, '.findings .row');
    });
    const check = firstFinding + (await time(() => checked(page)));
    const findings = Number(
        (await page.getByRole('tab', { name: 'To do' }).textContent()).replace(/\D/g, ''),
    );
    await page.evaluate(watchClicks);
    const clicks = await timeClicks(page, rowsOf(page, 'Findings'), 6);
    const accept = await time(async () => {
        await page.keyboard.press('a');
        await page.keyboard.press('Enter');
        await appearance(page, '.summary', '1 accepted');
    });
    await page.getByLabel('Filter the findings').focus();
    const filter = await timeKeys(page, 'world7');
    await page.keyboard.press('Escape');
    const matrix = await time(async () => {
        await page.keyboard.press('2');
        await appearance(page, '[role=rowheader]', 'Levels_0');
    });
    const elements = await page.locator('*').count();
    await page.keyboard.press('1');
    const rechecks = [];
    for (let i = 0; i < 2; i++) {
        await page.locator('.notices').evaluate((notices) => notices.replaceChildren());
        await timeSave(page, wav);
        rechecks.push(await time(() => appearance(page, '.notices', 'Checked again')));
    }
    return {
        firstFinding,
        check,
        findings,
        clicks,
        accept,
        filter,
        matrix,
        elements,
        rechecks,
    };
}

async function timeReport(browser, sandbox) {
    const file = sandbox.path('report.html');
    const check = ['check', project];
    const without = await time(() => sandbox.run(...check));
    const writeReport = (await time(() => sandbox.run(...check, '--report', file))) - without;
    const openReport = await time(async () => {
        const page = await openPage(browser, pathToFileURL(file).href, { rates: [] });
        await appearance(page, '.findings .row');
    });
    return { writeReport, openReport, reportBytes: statSync(file).size };
}

const sandbox = new Sandbox();
const browser = await launch();
try {
    let url, page;
    const open = await time(async () => {
        url = await sandbox.serve(project, '-t', '2m');
        page = await openPage(browser, url);
        await appearance(page, '.desk:not([hidden]) .tree .row');
    });
    const listening = await timeListening(page);
    await shown(page, playlist);
    const cancel = await timeCancel(page, url);
    const checking = await timeChecking(page);
    const status = readFileSync(`/proc/${sandbox.servers[0].server.pid}/status`, 'utf8');
    const peakKib = Number(/VmHWM:\s*(\d+)/.exec(status)[1]);
    await page.close();
    await sandbox.stopServers();
    const report = await timeReport(browser, sandbox);
    console.log(JSON.stringify({ open, ...listening, cancel, ...checking, peakKib, ...report }));
} finally {
    await browser.close();
    await sandbox.close();
}
