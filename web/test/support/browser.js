import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import { chromium, firefox } from 'playwright-core';

import { installEar } from './ear.js';
import { Sandbox } from './segue.js';

/** Only a bound: every wait is for a condition. */
const patience = Number(process.env.SEGUE_TEST_PATIENCE ?? 120) * 1000;

function findBrowser(title, variable, names) {
    const candidates = process.env.PATH.split(delimiter).flatMap((folder) =>
        names.map((name) => join(folder, name)),
    );
    const path = process.env[variable] ?? candidates.find(existsSync);
    assert.ok(path, `install ${title}, or name it in ${variable}`);
    return path;
}

export function launch() {
    const names = ['chromium', 'chromium-browser', 'google-chrome'];
    const executablePath = findBrowser('Chromium', 'SEGUE_CHROMIUM', names);
    return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}

function findFirefox() {
    return findBrowser('Firefox', 'SEGUE_FIREFOX', ['firefox-esr', 'firefox']);
}

export function firefoxVersion() {
    const printed = execFileSync(findFirefox(), ['--version'], { env: { PATH: process.env.PATH } });
    return Number(/\d+/.exec(printed.toString())[0]);
}

/** The system's own Firefox, over WebDriver BiDi. */
export function launchFirefox(sandbox) {
    return firefox.launch({
        channel: 'moz-firefox',
        executablePath: findFirefox(),
        timeout: patience,
        // It refuses to run as root in another user's home.
        env: { PATH: process.env.PATH, HOME: sandbox.folder },
        firefoxUserPrefs: {
            // With no names to look up, none of its own services reaches the network.
            'network.dns.disabled': true,
            'network.proxy.type': 0,
            // With no sound card its audio clock never starts, so it gets an imitation of one.
            'media.cubeb.force_mock_context': true,
        },
    });
}

/**
 * In a laptop's window. `rates` are those to listen at: the ear's worklet is against the page's
 * policy on scripts, so with none the policy stays in force. `routes` are handlers by URL pattern,
 * set before the page loads: Chromium can miss a request that comes just after a route is added.
 */
export async function openPage(browser, url, { rates = [48000], problems = [], routes = {} } = {}) {
    const viewport = { width: 1366, height: 768 };
    const page = await browser.newPage({ viewport, bypassCSP: rates.length > 0 });
    page.setDefaultTimeout(patience);
    page.on('pageerror', (error) => problems.push(error.stack));
    page.on('console', (message) => {
        if (/Content Security Policy/.test(message.text())) {
            problems.push(message.text());
        }
    });
    for (const [pattern, handler] of Object.entries(routes)) {
        await page.route(pattern, handler);
    }
    await page.addInitScript(installEar, rates);
    await page.goto(url);
    await page.evaluate(() => window.ear.isReady);
    return page;
}

/** A test with a sandbox and a browser, which fails if the page throws. */
export function pageTest(name, body, launchBrowser = launch) {
    test(name, async () => {
        const sandbox = new Sandbox();
        const browser = await launchBrowser(sandbox);
        const problems = [];
        try {
            await body(sandbox, (url, options) => openPage(browser, url, { ...options, problems }));
            assert.deepEqual(problems, []);
        } finally {
            await browser.close();
            await sandbox.close();
        }
    });
}

/** A view, or a tab of the view on show. */
export function openTab(page, name) {
    return page.getByRole('tab', { name: new RegExp(`^${name}(?![ a-z]{2})`) }).click();
}

export function rowsOf(page, list) {
    return page.getByRole('listbox', { name: list, exact: true }).getByRole('option');
}

export function objectNamed(page, name) {
    return rowsOf(page, 'Objects').filter({ has: page.getByText(name, { exact: true }) });
}

export function caption(page) {
    return page.getByRole('group', { name: 'Now showing' });
}

/** Until the take with this text in its caption is drawn in full. */
export async function shown(page, text) {
    await page.locator('.viewer[aria-busy=false] .caption', { hasText: text }).waitFor();
}

/** One second on each side of a seam keeps the tests short. */
export function shortenMargin(page) {
    return page.getByLabel('Played on each side of a seam').selectOption('1');
}

export async function until(condition) {
    for (const end = Date.now() + patience; !(await condition());) {
        assert.ok(Date.now() < end, `it never came true: ${condition}`);
        await new Promise((resolve) => setTimeout(resolve, 50));
    }
}
