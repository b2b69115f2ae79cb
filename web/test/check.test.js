import assert from 'node:assert/strict';
import { appendFileSync, copyFileSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';

import { caption, pageTest, rowsOf, shortenMargin, shown, until } from './support/browser.js';
import { assertHeard, findIn, listen } from './support/ear.js';
import { readWav } from './support/wav.js';

const second = 48000;
const workUnit = 'Interactive Music Hierarchy/Default Work Unit.wwu';
/** The faulty example has this segment 14 dB down. */
const plantedFault = /Explore-C.*level/;

/** Runs the command line of the seam on show, from frame 0, and finds the seam by its caption. */
async function renderSeam(sandbox, page) {
    const line = await page.locator('.caption code').first().textContent();
    sandbox.runLine(`${line} --from 0s -t 1m --format f32 -o seam.wav`);
    const [minutes, seconds] = (await caption(page).locator('.time').textContent()).split(':');
    const { stereo, markers } = readWav(readFileSync(sandbox.path('seam.wav')));
    const near = (minutes * 60 + Number(seconds)) * second;
    return { stereo, at: markers.find(({ at }) => Math.abs(at - near) < second / 1000).at };
}

function assertHeardSeam(heard, { stereo, at }, tolerance) {
    assertHeard(heard, stereo, at - second, at + second, tolerance);
}

/** Whether it has a short piece of the seam's audio, from this many seconds past the seam. */
function hasPiece(heard, { stereo, at }, seconds, tolerance) {
    const from = at + seconds * second;
    return findIn(heard, stereo, from, from + 4800, tolerance) !== null;
}

pageTest('a planted fault is found, and clears when its file is fixed', async (sandbox, open) => {
    const project = sandbox.copyExample('lantern-faulty');
    const page = await open(await sandbox.serve(project, 'Explore', '--check'));
    await shown(page, 'Explore');
    await shortenMargin(page);
    const finding = rowsOf(page, 'Findings').filter({ hasText: plantedFault });
    const heard = await listen(page, () => finding.first().click());
    const faulty = await renderSeam(sandbox, page);
    assertHeardSeam(heard, faulty);

    const file = sandbox.path(project, workUnit);
    const fixedText = readFileSync(file, 'utf8').replace('Value="-14"', 'Value="0"');
    writeFileSync(file, fixedText.slice(0, fixedText.length / 2));
    await page.getByRole('alert').getByText('the last good version stays').waitFor();
    assertHeardSeam(await listen(page, () => page.keyboard.press('r')), faulty);
    assert.ok((await finding.count()) > 0);

    writeFileSync(file, fixedText);
    await until(async () => (await finding.count()) === 0);
    await page.getByRole('button', { name: 'After', pressed: true }).waitFor();
    await shown(page, 'Explore-C');
    assert.equal(await page.getByRole('alert').textContent(), '');
    const fixed = await renderSeam(sandbox, page);
    const after = await listen(page, () => page.keyboard.press('r'));
    assertHeardSeam(after, fixed);
    assert.ok(!hasPiece(after, faulty, -0.875) || !hasPiece(after, faulty, 0.5));
    assertHeardSeam(await listen(page, () => page.keyboard.press('b')), faulty);
});

pageTest('a WAV that is saved over is heard before and after, in place', async (sandbox, open) => {
    const project = sandbox.copyExample('lantern');
    const page = await open(await sandbox.serve(project, 'Story'));
    await shown(page, 'Story');
    await shortenMargin(page);
    const before = sandbox.render(project, 'Story');
    const { at } = before.markers[1];
    await listen(page, () => page.keyboard.press('n'));

    const wav = (name) => sandbox.path(project, 'Originals/SFX', name);
    copyFileSync(wav('Story-Theme-Chords.wav'), wav('Story-Theme-Melody.wav'));
    await page.getByRole('button', { name: 'After', pressed: true }).waitFor();
    const after = sandbox.render(project, 'Story');
    assert.notDeepEqual(
        after.stereo.subarray(2 * at, 2 * at + 999),
        before.stereo.subarray(2 * at, 2 * at + 999),
    );
    for (const [key, expected] of [
        ['r', after],
        ['b', before],
        ['b', after],
    ]) {
        const heard = await listen(page, () => page.keyboard.press(key));
        assertHeard(heard, expected.stereo, at - second, at + second);
    }
});

pageTest(
    'the matrix plays an exit point, and accepting writes the baseline',
    async (sandbox, open) => {
        const project = sandbox.copyExample('lantern-faulty');
        const page = await open(await sandbox.serve(project, 'Music', '--check'));
        await shown(page, 'Music');
        await shortenMargin(page);

        await rowsOf(page, 'Findings').first().click();
        await page.getByRole('button', { name: 'Accept', exact: true }).click();
        await page.getByText('1 accepted').waitFor();
        const baseline = ['--baseline', `${project}/segue-baseline.json`];
        const accepted = () =>
            sandbox.run('check', project, '--json', ...baseline).includes('"accepted":true');
        assert.ok(accepted());
        await page.keyboard.press('a');
        await page.getByText('1 accepted').waitFor({ state: 'detached' });
        assert.ok(!accepted());

        await page.getByRole('tab', { name: 'Matrix' }).click();
        await page.getByRole('button', { name: 'Play or stop', pressed: false }).waitFor();
        await listen(page, () =>
            page.getByRole('gridcell', { name: /^Story to Explore: / }).click(),
        );
        const exit = rowsOf(page, 'Exit points')
            .filter({ hasText: 'bar 3 · Story-Theme > ' })
            .first();
        await page
            .getByRole('listbox', { name: 'Exit points' })
            .evaluate((list) => (list.scrollTop = 0));
        const heard = await listen(page, () => exit.click());
        assert.match(await caption(page).textContent(), /Story-Theme > .* bar 3.*of "Music"/);
        assertHeardSeam(heard, await renderSeam(sandbox, page));
    },
);

pageTest('findings are filtered, and J goes on from one that was fixed', async (sandbox, open) => {
    const project = sandbox.copyExample('lantern-faulty');
    // A short list has no filter, so each exit cue slips too.
    const file = sandbox.path(project, workUnit);
    const cues = /(?<="TimeMs" Type="Real64" Value=")[\d.]{4,}/g;
    writeFileSync(
        file,
        readFileSync(file, 'utf8').replace(cues, (at) => `${Number(at) + 60}`),
    );
    const page = await open(await sandbox.serve(project, '--check'), { rates: [] });
    const findings = rowsOf(page, 'Findings');
    const filter = page.getByLabel('Filter the findings');
    await filter.fill('LEVEL explore-c');
    const kept = await findings.allTextContents();
    assert.ok(kept.length > 0 && kept.every((text) => plantedFault.test(text)), kept.join('\n'));
    await page.getByText(new RegExp(`^${kept.length} of \\d+$`)).waitFor();

    // The fault is in the middle of the warnings.
    await filter.fill('warning');
    await page.setViewportSize({ width: 1366, height: 2000 });
    await until(async () => (await findings.count()) > 7);
    const before = await findings.allTextContents();
    const fixedAt = before.findIndex((text) => plantedFault.test(text));
    assert.ok(fixedAt > 0);
    await findings.nth(fixedAt).click();
    writeFileSync(file, readFileSync(file, 'utf8').replace('Value="-14"', 'Value="0"'));
    await until(async () => (await findings.filter({ hasText: plantedFault }).count()) === 0);
    await page.keyboard.press('j');
    const last = (await findings.count()) - 1;
    assert.equal(await findings.nth(Math.min(fixedAt, last)).getAttribute('aria-selected'), 'true');
});

pageTest(
    'a cancelled check is not run after a save, and an old one says so',
    async (sandbox, open) => {
        const project = sandbox.copyExample('lantern');
        const asked = [];
        // After the first, a check gets no answer, like a long one.
        const answerFirst = (route) =>
            asked.push(route.request().postDataJSON().targets) === 1 && route.continue();
        const page = await open(await sandbox.serve(project, 'Story', '--check'), {
            rates: [],
            routes: { '**/api/check': answerFirst },
        });
        await page.getByRole('group', { name: 'Result of the check' }).waitFor();
        const outdated = page.getByText('from before the last save');
        assert.ok(await outdated.isHidden());

        await page.keyboard.press('e');
        await until(() => asked.length === 2);
        await page.getByRole('button', { name: 'Cancel checking' }).click();
        appendFileSync(sandbox.path(project, workUnit), '\n');
        await until(() => asked.length === 3);
        assert.deepEqual(
            asked.map((targets) => targets.length),
            [1, 0, 1],
        );
        await outdated.waitFor();
    },
);

pageTest('the report opens from disk, and plays with nothing beside it', async (sandbox, open) => {
    const project = sandbox.copyExample('lantern-faulty');
    sandbox.run('check', project, '--only', 'Explore', '--report', 'r.html');
    renameSync(sandbox.path(project), sandbox.path('away'));

    const url = pathToFileURL(sandbox.path('r.html')).href;
    const page = await open(url);
    const requests = [];
    page.on('request', (request) => requests.push(request.url()));
    const finding = rowsOf(page, 'Findings').filter({ hasText: plantedFault });
    await listen(page, () => finding.first().click());
    await shortenMargin(page);
    renameSync(sandbox.path('away'), sandbox.path(project));
    const live = await open(await sandbox.serve(project, 'Explore', '--check'));
    await rowsOf(live, 'Findings').filter({ hasText: plantedFault }).first().click();
    const seam = await renderSeam(sandbox, live);
    await live.close();
    // The report's audio has 16 bits.
    const tolerance = 1e-4;
    assertHeardSeam(await listen(page, () => page.keyboard.press('r')), seam, tolerance);
    const outgoing = await listen(page, () => page.keyboard.press('o'));
    assert.ok(hasPiece(outgoing, seam, -0.875, tolerance));
    assert.ok(!hasPiece(outgoing, seam, 0.5, tolerance));
    assert.deepEqual(requests, []);

    // Once more with the report's own policy on scripts in force.
    const strict = await open(url, { rates: [] });
    await rowsOf(strict, 'Findings').filter({ hasText: plantedFault }).first().click();
    await shown(strict, 'Explore-C');
    await strict.getByRole('tab', { name: 'Matrix' }).click();
    await strict
        .getByRole('gridcell', { name: /Explore-C.*: 1 (warning|error)/ })
        .first()
        .waitFor();
});

pageTest('the report names a source that failed', async (sandbox, open) => {
    writeFileSync(sandbox.path('cut.wav'), 'RIFF');
    assert.throws(() => sandbox.run('check', 'cut.wav', '--report', 'r.html'));
    const page = await open(pathToFileURL(sandbox.path('r.html')).href);
    await page.getByRole('alert').getByText('cut.wav').waitFor();
});
