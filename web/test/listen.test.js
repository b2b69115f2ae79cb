import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

import {
    caption,
    objectNamed,
    pageTest,
    rowsOf,
    shortenMargin,
    shown,
    until,
} from './support/browser.js';
import { assertHeard, findIn, listen } from './support/ear.js';
import { checked } from './support/findings.js';
import { readWav } from './support/wav.js';

const second = 48000;

function assertHeardAround(heard, reference, at) {
    assertHeard(heard, reference.stereo, at - second, at + second);
}

pageTest('a loop is found, heard at its wrap, and checked', async (sandbox, open) => {
    const project = sandbox.copyExample('lantern');
    const page = await open(await sandbox.serve(project));
    await page.getByText('Nothing to change').waitFor();
    await page.keyboard.press('/');
    await page.keyboard.type('story');
    await page.keyboard.press('Enter');
    await shown(page, /^Story2 seams/);
    await shortenMargin(page);

    const reference = sandbox.render(project, 'Story');
    const wrap = reference.markers.at(2);
    assert.deepEqual(wrap, { at: 30 * second, label: 'Entry: Story-Theme' });
    const row = rowsOf(page, 'Markers').nth(2);
    assertHeardAround(await listen(page, () => row.click()), reference, wrap.at);
    assert.match(await caption(page).textContent(), /0:30\.000.*rule 1 of "Story"/);

    await page.keyboard.press('s');
    await page.keyboard.press('z');
    await shown(page, 'Story');

    await page.keyboard.press('c');
    await page.getByText('Only Story was checked').waitFor();
    await checked(page);
    const result = page.getByRole('group', { name: 'Result of the check' });
    assert.match(await result.textContent(), /^no faults.*\d seams judged$/);
});

pageTest(
    "a playlist's markers are stepped through, and each side is heard",
    async (sandbox, open) => {
        const project = sandbox.copyExample('lantern');
        const script = ['Explore', '-t', '40s', '--seed', '3'];
        const page = await open(await sandbox.serve(project, ...script));
        await shown(page, 'Explore');
        await shortenMargin(page);
        const reference = sandbox.render(project, ...script);
        const { markers } = reference;
        const rows = await rowsOf(page, 'Markers').allTextContents();
        assert.deepEqual(
            rows.map((row) => row.replace(/^[\d:.]+Entry/, 'Entry: ')),
            markers.map((marker) => marker.label),
        );

        const press = (key) => listen(page, () => page.keyboard.press(key));
        assertHeardAround(await press('n'), reference, markers[1].at);
        assertHeardAround(await press('n'), reference, markers[2].at);
        assertHeardAround(await press('p'), reference, markers[1].at);

        // Each side alone is that segment rendered by itself, with its pre-entry and its post-exit.
        const [from, to] = markers.map(({ label }) => sandbox.render(project, label.slice(7)));
        const exit = from.markers[0].at + markers[1].at - markers[0].at;
        assertHeardAround(await press('o'), from, exit);
        assertHeard(await press('i'), to.stereo, 0, to.markers[0].at + second);
        assertHeardAround(await press('i'), reference, markers[1].at);
    },
);

pageTest('a switch every 15 s is heard, rendered, opened and saved', async (sandbox, open) => {
    const project = sandbox.copyExample('lantern');
    const editor = sandbox.path('my editor');
    writeFileSync(editor, `#!/bin/sh\necho "$1" >> "${sandbox.path('opened')}"\n`, { mode: 0o755 });
    const page = await open(await sandbox.serve(project, 'Music'));
    await shown(page, 'Music');
    await shortenMargin(page);
    await page.getByLabel('Length').fill('50s');
    await page.getByRole('button', { name: 'Switch every 15 s' }).click();
    await page.getByLabel('Application').fill(editor);

    const flags = await page.getByText(/^segue render .* --every 15s -t 50s --open$/).textContent();
    sandbox.runLine(flags.replace('--open', '--format f32 -o shown.wav'));
    const reference = readWav(readFileSync(sandbox.path('shown.wav')));
    const switches = reference.markers.filter(({ label }) => label.startsWith('Switch'));
    assert.deepEqual(
        switches.map(({ at }) => at / second),
        [15, 30, 45],
    );

    const transition = reference.markers.find(({ label }) => label.startsWith('Transition'));
    await page.getByRole('timer').getByText('/ 0:50').waitFor();
    const row = rowsOf(page, 'Markers').filter({ hasText: 'Transition' }).first();
    assertHeardAround(await listen(page, () => row.click()), reference, transition.at);

    await page.getByRole('button', { name: 'Render', exact: true }).click();
    await page.getByRole('log').getByText('Music.wav').waitFor();
    sandbox.runLine(flags.replace('--open', '-o shown.wav'));
    assert.ok(
        readFileSync(sandbox.path('Music.wav')).equals(readFileSync(sandbox.path('shown.wav'))),
    );
    await until(
        () => existsSync(sandbox.path('opened')) && readFileSync(sandbox.path('opened')).length,
    );
    assert.match(readFileSync(sandbox.path('opened'), 'utf8'), /^\/.*Music\.wav\n$/);

    const download = page.waitForEvent('download');
    await page.getByRole('button', { name: 'Save', exact: true }).click();
    await (await download).saveAs(sandbox.path('saved.toml'));
    assert.deepEqual(
        sandbox.render(project, 'Music', '--script', 'saved.toml').markers,
        reference.markers,
    );
    await page.getByRole('button', { name: 'Timed change' }).click();
    await page.getByLabel('Subject of change 1').selectOption({ label: 'Event' });
    await page.getByLabel('Event of change 1').fill('_c');
    const suggested = await page
        .locator('datalist option')
        .evaluateAll((all) => all.map((o) => o.value));
    assert.deepEqual(suggested, ['Enter_Combat']);
    await page.getByRole('button', { name: 'Clear', exact: true }).click();
    await page.getByLabel('Period of cycle 1').waitFor({ state: 'detached' });
    await page.locator('input[type=file]').setInputFiles(sandbox.path('saved.toml'));
    assert.equal(await page.getByLabel('Period of cycle 1').inputValue(), '15s');

    await objectNamed(page, 'Alarm').click({ modifiers: ['Control'] });
    await page.getByLabel('Open in').uncheck();
    await page.getByRole('button', { name: 'Render 2 files' }).click();
    await page.getByRole('log').getByText('Alarm.wav').waitFor();

    // The length and the editor are remembered for the next run.
    const later = await open(await sandbox.serve(project, 'Story'));
    await shown(later, 'Story');
    assert.equal(await later.getByLabel('Length').inputValue(), '50s');
    assert.equal(await later.getByLabel('Application').inputValue(), editor);
});

pageTest("a scene's faders, mutes and events are heard", async (sandbox, open) => {
    const scene = `${sandbox.copyExample('storm')}/storm.toml`;
    const page = await open(await sandbox.serve(scene, '-t', '2s'));
    await shown(page, 'storm');
    const plain = sandbox.render(scene, '-t', '2s');

    const mixed = ['--set', 'volume:wind=-12', '--set', 'mute:music=on', '--at', '0.3s', 'knock'];
    const expected = sandbox.render(scene, '-t', '2s', ...mixed);
    await page.getByLabel('Volume of wind').fill('-12');
    await page.getByLabel('Mute music').click();
    await listen(
        page,
        () => page.getByRole('button', { name: 'knock' }).click(),
        () => page.keyboard.press('Space'),
    );
    await page.getByRole('tab', { name: 'Render' }).click();
    await rowsOf(page, 'Markers').filter({ hasText: 'Shot' }).waitFor();

    const play = () => page.keyboard.press('Space');
    const heard = await listen(page, play, play);
    assertHeard(heard, expected.stereo, 0, 2 * second);
    assert.equal(findIn(heard, plain.stereo, second, second + 100), null);
});
