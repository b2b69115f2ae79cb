import assert from 'node:assert/strict';
import { appendFileSync, copyFileSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';

import {
    caption,
    openTab,
    pageTest,
    rowsOf,
    shortenMargin,
    shown,
    until,
} from './support/browser.js';
import { assertHeard, listen } from './support/ear.js';
import {
    assertHeardSeam,
    checked,
    hasPiece,
    quietSegment,
    renderSeam,
    workUnit,
} from './support/findings.js';

const second = 48000;

pageTest('a planted fault is found, and clears when its file is fixed', async (sandbox, open) => {
    const project = sandbox.copyExample('lantern-faulty');
    const page = await open(await sandbox.serve(project, 'Explore', '--check'));
    await checked(page);
    const finding = rowsOf(page, 'Findings').filter({ hasText: quietSegment });
    await listen(page, () => finding.first().click());
    await shortenMargin(page);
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

pageTest('the matrix plays an exit point', async (sandbox, open) => {
    const project = sandbox.copyExample('lantern-faulty');
    const page = await open(await sandbox.serve(project, 'Music', '--check'));
    await openTab(page, 'Matrix');
    await listen(page, () => page.getByRole('gridcell', { name: /^Story to Explore: / }).click());
    await shortenMargin(page);
    const exit = rowsOf(page, 'Exit points').filter({ hasText: 'bar 3 · Story-Theme > ' }).first();
    await page
        .getByRole('listbox', { name: 'Exit points' })
        .evaluate((list) => (list.scrollTop = 0));
    const heard = await listen(page, () => exit.click());
    assert.match(await caption(page).textContent(), /Story-Theme > .* bar 3.*of "Music"/);
    assertHeardSeam(heard, await renderSeam(sandbox, page));
});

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
    await checked(page);
    const findings = rowsOf(page, 'Findings');
    const filter = page.getByLabel('Filter the findings');
    await filter.fill('LEVEL explore-c');
    const kept = await findings.allTextContents();
    assert.ok(kept.length > 0 && kept.every((text) => quietSegment.test(text)), kept.join('\n'));
    await page.getByText(new RegExp(`^${kept.length} of \\d+$`)).waitFor();

    // The fault is in the middle of the warnings.
    await filter.fill('warning');
    await page.setViewportSize({ width: 1366, height: 2000 });
    await until(async () => (await findings.count()) > 7);
    const before = await findings.allTextContents();
    const fixedAt = before.findIndex((text) => quietSegment.test(text));
    assert.ok(fixedAt > 0);
    await findings.nth(fixedAt).click();
    writeFileSync(file, readFileSync(file, 'utf8').replace('Value="-14"', 'Value="0"'));
    await until(async () => (await findings.filter({ hasText: quietSegment }).count()) === 0);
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
        await checked(page);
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
    const finding = rowsOf(page, 'Findings').filter({ hasText: quietSegment });
    await listen(page, () => finding.first().click());
    await shortenMargin(page);
    renameSync(sandbox.path('away'), sandbox.path(project));
    const live = await open(await sandbox.serve(project, 'Explore', '--check'));
    await checked(live);
    await rowsOf(live, 'Findings').filter({ hasText: quietSegment }).first().click();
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
    await rowsOf(strict, 'Findings').filter({ hasText: quietSegment }).first().click();
    await shown(strict, 'Explore-C');
    await openTab(strict, 'Matrix');
    await rowsOf(strict, 'Containers')
        .filter({ hasText: /^Explore.*steps/ })
        .click();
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
