// The Render tab, as its tests use it.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { openTab } from './browser.js';
import { readWav } from './wav.js';

export const unheard = { rates: [] };

/** On the Render tab, with no application to be started. */
export async function openRender(open, url, options = unheard) {
    const page = await open(url, options);
    await openTab(page, 'Listen');
    await openTab(page, 'Render');
    await page.getByLabel('Open in').uncheck();
    return page;
}

export function field(page, label) {
    return page.getByLabel(label, { exact: true });
}

export function buttonNamed(page, name) {
    return page.getByRole('button', { name, exact: true });
}

/** The command on show, once it matches. */
export function commandOn(page, pattern) {
    return page.locator('.output-form code', { hasText: pattern }).textContent();
}

/** The rows of the queue, the newest first. */
export function queued(page) {
    return page.getByRole('log').getByRole('group');
}

/** Clicks Render, and returns the text of its row once it is over. */
export async function render(page) {
    const before = await queued(page).count();
    await page.getByRole('button', { name: /^Render( \d+ files)?$/ }).click();
    await queued(page).nth(before).waitFor();
    await queued(page).first().getByText(/wrote/).waitFor();
    return queued(page).first().textContent();
}

/** The bytes of each file in and below a folder, by its path from there. */
export function filesIn(folder, below = '') {
    const entries = readdirSync(join(folder, below))
        .sort()
        .map((name) => join(below, name));
    return Object.assign(
        {},
        ...entries.map((path) =>
            statSync(join(folder, path)).isDirectory()
                ? filesIn(folder, path)
                : { [path]: readFileSync(join(folder, path)) },
        ),
    );
}

/** Renders into "out" by the page and then by its command, and returns the files, which must agree. */
export async function renderBothWays(sandbox, page, pattern) {
    const command = await commandOn(page, pattern);
    assert.doesNotMatch(await render(page), /failed/);
    renameSync(sandbox.path('out'), sandbox.path('by the page'));
    sandbox.runLine(command);
    const [byPage, byCommand] = ['by the page', 'out'].map((name) => {
        const files = filesIn(sandbox.path(name));
        rmSync(sandbox.path(name), { recursive: true });
        return files;
    });
    assert.deepEqual(Object.keys(byPage), Object.keys(byCommand));
    for (const name of Object.keys(byPage)) {
        assert.ok(byPage[name].equals(byCommand[name]), `${name} differs from that of ${command}`);
    }
    return byPage;
}

/** `choices` are texts to type or options to select, or `true` to tick, by label. */
export async function setOptions(page, choices) {
    await buttonNamed(page, 'Options').click();
    const dialog = page.getByRole('dialog');
    await buttonNamed(dialog, 'Reset').click();
    for (const [label, value] of Object.entries(choices)) {
        const input = field(dialog, label);
        if (value === true) {
            await input.check();
        } else if ((await input.evaluate((element) => element.tagName)) === 'SELECT') {
            await input.selectOption(value);
        } else {
            await input.fill(value);
        }
    }
    await buttonNamed(dialog, 'Done').click();
}

/** What the Render button writes for the one selected object, as floats. */
export async function renderFloats(sandbox, page) {
    await setOptions(page, { 'Bit depth': 'f32' });
    await field(page, 'File name').fill('floats');
    await render(page);
    return readWav(readFileSync(sandbox.path('floats.wav')));
}

export function editFile(path, edit) {
    const text = readFileSync(path, 'utf8');
    const edited = edit(text);
    assert.notEqual(edited, text);
    writeFileSync(path, edited);
}
