import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';

import {
    firefoxVersion,
    launchFirefox,
    openTab,
    pageTest,
    rowsOf,
    shortenMargin,
    shown,
    until,
} from './support/browser.js';
import { findIn, listen } from './support/ear.js';
import { ask, renderOfSeam } from './support/seams.js';

const second = 48000;
/** The report's audio has 16 bits. */
const tolerance = 1e-4;

async function reportPlays(sandbox, open) {
    const project = sandbox.copyExample('lantern-faulty');
    sandbox.run('check', project, '--report', 'r.html');
    const address = await sandbox.serve(project);
    const [worst] = (await ask(address, 'check', {})).findings[0].seams;
    const { stereo, at } = await renderOfSeam(sandbox, address, worst.id);
    await sandbox.stopServers();
    const firstFinding = (page) => rowsOf(page, 'Findings').first();

    const strict = await open(pathToFileURL(sandbox.path('r.html')).href, { rates: [] });
    await firstFinding(strict).click();
    await shown(strict, worst.title);
    const clock = () => strict.getByRole('timer').textContent();
    const atFirst = await clock();
    await strict.keyboard.press('r');
    await until(async () => (await clock()) !== atFirst);
    await strict.keyboard.press('s');
    await shown(strict, worst.title);
    await openTab(strict, 'Matrix');
    await strict.getByRole('gridcell').first().waitFor();
    await strict.close();

    // The ear is a script that the report's policy forbids, and here that cannot be switched off.
    const html = readFileSync(sandbox.path('r.html'), 'utf8');
    writeFileSync(sandbox.path('open.html'), html.replace(/<meta http-equiv[^>]*>/, ''));
    const page = await open(pathToFileURL(sandbox.path('open.html')).href);
    await listen(page, () => firstFinding(page).click());
    await shortenMargin(page);
    const heard = await listen(page, () => page.keyboard.press('r'));
    const outgoing = await listen(page, () => page.keyboard.press('o'));
    // Not to its very ends: on a busy machine Firefox may start late, and does not say so.
    const has = (sound, from, to) =>
        findIn(sound, stereo, at + from * second, at + to * second, tolerance) !== null;
    assert.ok(has(heard, -0.875, 0.5));
    assert.deepEqual([has(outgoing, -0.875, -0.75), has(outgoing, 0.375, 0.5)], [true, false]);
}

const name = 'the report opens and plays in Firefox';
if (firefoxVersion() > 140) {
    pageTest(name, reportPlays, launchFirefox);
} else {
    test(name, {
        skip: 'Firefox 140 cannot imitate a sound card; bookworm-security has a newer one',
    });
}
