import assert from 'node:assert/strict';
import { appendFileSync, chmodSync, readFileSync, rmSync, writeFileSync } from 'node:fs';

import {
    openTab,
    objectNamed,
    pageTest,
    rowsOf,
    shortenMargin,
    shown,
    until,
} from './support/browser.js';
import { findIn, listen } from './support/ear.js';
import {
    assertHeardSeam,
    card,
    checked,
    editWorkUnit,
    findingWith,
    hasPiece,
    lateCue,
    quietSegment,
    renderSeam,
    workUnit,
} from './support/findings.js';

const unheard = { rates: [] };
const second = 48000;

function press(page, name) {
    return page.getByRole('button', { name, exact: true }).click();
}

function pressed(page, name) {
    return page.getByRole('button', { name, exact: true, pressed: true }).waitFor();
}

/** Returns once the faulty example's finding is on show, with its cure beside it. */
async function choose(page, text) {
    await checked(page);
    await listen(page, () => findingWith(page, text).click());
    await shortenMargin(page);
    await pressed(page, 'Before');
}

function findingsOf(sandbox, ...words) {
    return JSON.parse(sandbox.run('check', ...words, '--json')).ranked;
}

/** Until its release a check seems to run on, with one finding. `soFar` replaces keys of that. */
function holdCheck(soFar = {}) {
    let release;
    const released = new Promise((resolve) => (release = resolve));
    const routes = {
        '**/api/check': async (route) => {
            const response = await route.fetch();
            await released;
            await route.fulfill({ response });
        },
        '**/api/state?*': async (route) => {
            const response = await route.fetch().catch(() => null);
            const state = await response?.json().catch(() => null);
            Object.values(state?.checks ?? {}).forEach((check) => (check.isPartial = true));
            await (state ? route.fulfill({ json: state }) : route.abort()).catch(() => undefined);
        },
        '**/api/check?*': async (route) => {
            const check = await (await route.fetch()).json();
            const findings = check.findings
                .filter(({ message }) => quietSegment.test(message))
                .map((finding) => ({ ...finding, ...soFar }));
            const part = { ...check, findings, isPartial: true, serial: check.serial - 0.5 };
            await route.fulfill({ json: part }).catch(() => undefined);
        },
    };
    return { routes, release };
}

pageTest('a finding that is chosen before it has a seam shows one later', async (sandbox, open) => {
    const { routes, release } = holdCheck({ example: null, seams: [], seamCount: 0 });
    const address = await sandbox.serve(sandbox.copyExample('lantern-faulty'));
    const page = await open(address, { ...unheard, routes });
    await findingWith(page, quietSegment).click();
    await card(page).getByText(quietSegment).waitFor();
    release();
    await shown(page, 'Explore-C');
});

pageTest(
    'a source opens to its findings, which fill in as the check runs',
    async (sandbox, open) => {
        const project = sandbox.copyExample('lantern-faulty');
        // The server's news is held at the first that has a part of the check, and so is the check's end.
        const { routes, release } = holdCheck();
        const page = await open(await sandbox.serve(project), { ...unheard, routes });
        await page.getByText('still checking').waitFor();
        await findingWith(page, quietSegment).click();
        await shown(page, 'Explore-C');
        assert.equal(
            await card(page)
                .getByRole('button', { name: /^Apply/ })
                .count(),
            0,
        );

        release();
        await card(page).getByRole('button', { name: 'Apply', exact: true }).waitFor();
        const expected = findingsOf(sandbox, project).map(({ message }) => message.toLowerCase());
        const listed = await rowsOf(page, 'Findings').locator('.message').allTextContents();
        assert.deepEqual(
            listed.map((text) => text.toLowerCase()),
            expected,
        );
        await page.getByRole('group', { name: 'Result of the check' }).click();
        await page
            .getByRole('region', { name: 'Coverage' })
            .getByText(/^(\d+) of \1 seams judged$/)
            .waitFor();
    },
);

pageTest('a cure is heard, applied and undone', async (sandbox, open) => {
    const project = sandbox.copyExample('lantern-faulty');
    const twin = sandbox.copyExample('lantern-faulty', 'twin');
    const unitOf = (folder) => readFileSync(sandbox.path(folder, workUnit), 'utf8');
    const original = unitOf(project);
    const page = await open(await sandbox.serve(project));
    await choose(page, lateCue);
    const faulty = await renderSeam(sandbox, page);
    assertHeardSeam(await listen(page, () => press(page, 'Hear it')), faulty);
    const promised = await listen(page, () => press(page, 'Hear the cure'));
    assert.equal(unitOf(project), original);

    await card(page).getByRole('button', { name: 'Apply' }).dblclick();
    await card(page).getByText('mended').waitFor();
    const { id } = findingsOf(sandbox, twin).find(({ message }) => lateCue.test(message));
    sandbox.run('fix', twin, id);
    assert.equal(unitOf(project), unitOf(twin));
    await page.getByTitle('After the save (B)').waitFor();
    await pressed(page, 'After');
    const cured = await renderSeam(sandbox, page);
    assertHeardSeam(promised, cured);
    assertHeardSeam(await listen(page, () => press(page, 'Hear it now')), cured);
    assertHeardSeam(await listen(page, () => press(page, 'Hear it as it was')), faulty);
    assert.equal(await page.getByRole('alert').textContent(), '');

    await press(page, 'Undo');
    await card(page).getByRole('button', { name: 'Apply' }).waitFor();
    assert.equal(unitOf(project), original);
    await page.getByRole('button', { name: 'Undo' }).waitFor({ state: 'detached' });
    await page.getByTitle('After the cure (B)').waitFor();
    assertHeardSeam(await listen(page, () => press(page, 'Hear the cure')), cured);
});

pageTest('before and after take turns while the seam repeats', async (sandbox, open) => {
    const project = sandbox.copyExample('lantern-faulty');
    const page = await open(await sandbox.serve(project, 'Explore', '--check'));
    await choose(page, quietSegment);
    const faulty = await renderSeam(sandbox, page);
    const repeats = page.getByRole('button', { name: 'Keep repeating the seam' });
    // Counts the passes, by the clock going back.
    const passes = (count) =>
        page.evaluate(async (left) => {
            const clock = document.querySelector('[role=timer]');
            for (let last = clock.textContent; left > 0; last = clock.textContent) {
                await new Promise(requestAnimationFrame);
                left -= clock.textContent < last ? 1 : 0;
            }
        }, count);
    const play = async () => {
        await repeats.click();
        await press(page, 'Hear it');
        await passes(2);
        await page.keyboard.press('b');
        await passes(2);
        await repeats.click();
    };
    const heard = await listen(page, play, play);
    await pressed(page, 'After');
    editWorkUnit(sandbox, project, 'Value="-14"', 'Value="0"');
    const cured = await renderSeam(sandbox, page);
    const placeOf = ({ stereo, at }) => findIn(heard, stereo, at - second / 2, at + second / 2);
    assert.notEqual(placeOf(faulty), null);
    assert.ok(placeOf(cured) > placeOf(faulty));
});

pageTest('all cures are applied as the command applies them, or none', async (sandbox, open) => {
    const [project, twin] = ['mine', 'twin'].map((as) => sandbox.copyExample('lantern-faulty', as));
    const unitOf = (folder) => readFileSync(sandbox.path(folder, workUnit), 'utf8');
    const page = await open(await sandbox.serve(project), unheard);
    await checked(page);
    chmodSync(sandbox.path(project, workUnit), 0o444);
    await page.getByRole('button', { name: /^Apply all/ }).click();
    await page.getByRole('log').getByText('is read-only').waitFor();
    assert.equal(unitOf(project), unitOf(twin));

    chmodSync(sandbox.path(project, workUnit), 0o644);
    await page.getByRole('button', { name: /^Apply all/ }).click();
    await page.getByText('Nothing to change').waitFor();
    sandbox.run('fix', twin, '--all');
    assert.equal(unitOf(project), unitOf(twin));
});

pageTest('a cue that is moved back by hand, and the saves after that', async (sandbox, open) => {
    const project = sandbox.copyExample('lantern-faulty');
    const page = await open(await sandbox.serve(project));
    await choose(page, lateCue);
    const faulty = await renderSeam(sandbox, page);
    const hear = (name) => listen(page, () => press(page, name));

    editWorkUnit(sandbox, project, 'Value="12890"', 'Value="12800"');
    await card(page).getByText('mended').waitFor();
    assert.equal(await findingWith(page, lateCue).count(), 0);
    assert.equal(await page.getByRole('alert').textContent(), '');
    const mended = await renderSeam(sandbox, page);
    assertHeardSeam(await hear('After'), mended);

    appendFileSync(sandbox.path(project, 'Events/Default Work Unit.wwu'), '\n');
    await page.getByRole('status').getByText('the same findings').waitFor();
    assertHeardSeam(await hear('Before'), faulty);

    const quieter = '<Property Name="Volume" Type="Real64" Value="-2" />';
    editWorkUnit(
        sandbox,
        project,
        /<MusicSegment Name="Combat-A"[^>]*>\s*(<PropertyList>)?/,
        (tag, list) => (list ? tag + quieter : `${tag}<PropertyList>${quieter}</PropertyList>`),
    );
    await pressed(page, 'After');
    const later = await renderSeam(sandbox, page);
    const heard = await hear('After');
    assertHeardSeam(heard, later);
    assert.ok(!hasPiece(heard, mended, 0.5));
    assertHeardSeam(await hear('Before'), faulty);
});

pageTest(
    'the evidence: stems, the loudness curve and the loudness table',
    async (sandbox, open) => {
        const project = sandbox.copyExample('lantern-faulty');
        // The drums of Combat-A come 40 ms late.
        editWorkUnit(
            sandbox,
            project,
            /<MusicClip Name="Combat-A-Drums"[^>]*>\s*<PropertyList>/,
            '$&<Property Name="PlayAt" Type="Real64" Value="40" />',
        );
        const page = await open(await sandbox.serve(project), unheard);
        await checked(page);
        const picture = (name) => page.getByRole('img', { name }).getAttribute('aria-label');

        await findingWith(page, /Combat-A-Drums/).click();
        const stems = await picture(/^Combat-A-.*attacks/);
        const [, late] = /Combat-A-Drums: attacks at (-?\d+) ms/.exec(stems);
        assert.ok(Math.abs(late - 40) <= 10, stems);

        await findingWith(page, quietSegment).click();
        const { loudness } = JSON.parse(sandbox.run('check', project, '--json'));
        const { lufs } = loudness.find(({ object }) => object.endsWith('Explore-C'));
        const row = page.getByRole('table', { name: 'Loudness' }).locator('[aria-current=true]');
        const [name, level] = await row.locator('td').allTextContents();
        assert.equal(name, 'Explore-C');
        assert.ok(Math.abs(level.replace('−', '-') - lufs) <= 0.1, level);

        await openTab(page, 'Loudness curve');
        const curves = await picture(/Outgoing.*Incoming.*Before.*After/);
        const lowest = (line) => Number(new RegExp(`${line}: from (\\S+)`).exec(curves)[1]);
        assert.ok(lowest('Before') < lufs + 3, curves);
        assert.ok(lowest('After') > lowest('Before') + 6, curves);
    },
);

pageTest('a finding is accepted with a reason, which is never lost', async (sandbox, open) => {
    const project = sandbox.copyExample('lantern-faulty');
    const address = await sandbox.serve(project);
    const page = await open(address, unheard);
    await checked(page);
    const entries = () =>
        JSON.parse(readFileSync(sandbox.path(project, 'segue-baseline.json'), 'utf8')).accepted;
    const accepted = () => findingsOf(sandbox, project).filter((finding) => finding.accepted);
    const reason = 'the "cave" is meant to be <quiet>';

    await findingWith(page, quietSegment).click();
    await press(page, 'Accept…');
    await page.getByLabel('Reason').fill(reason);
    await page.keyboard.press('Enter');
    await card(page).getByText(reason).waitFor();
    assert.equal(await findingWith(page, quietSegment).count(), 0);
    assert.deepEqual(
        entries().map((entry) => entry.reason),
        [reason],
    );
    assert.match(accepted()[0].message, quietSegment);

    const body = JSON.stringify({ finding: accepted()[0].id });
    const headers = { 'Content-Type': 'application/json' };
    assert.ok((await fetch(`${address}api/accept`, { method: 'POST', headers, body })).ok);
    assert.equal(entries()[0].reason, reason);

    await page.keyboard.press('a');
    await findingWith(page, quietSegment).waitFor();
    assert.deepEqual(accepted(), []);
    await page.keyboard.press('a');
    await page.getByRole('dialog').getByRole('button', { name: 'Accept' }).click();
    await page.getByText('1 accepted').waitFor();
    assert.equal(entries()[0].reason, reason);
});

pageTest('a check of the segment that a finding names has that finding', async (sandbox, open) => {
    const project = sandbox.copyExample('lantern-faulty');
    const page = await open(await sandbox.serve(project, 'Combat-B'), unheard);
    await shown(page, 'Combat-B');
    await press(page, 'Check the selection');
    await checked(page);
    await findingWith(page, lateCue).waitFor();

    await page.keyboard.press('/');
    await page.keyboard.type('Explore-C');
    await objectNamed(page, 'Explore-C').click();
    await press(page, 'Check the selection');
    await page.getByText('Only Explore-C was checked').waitFor();
    await checked(page);
    await findingWith(page, quietSegment).waitFor();
});

pageTest('a work unit that is deleted is a failure, and mends nothing', async (sandbox, open) => {
    const project = sandbox.copyExample('lantern-faulty');
    const page = await open(await sandbox.serve(project), unheard);
    await checked(page);
    await findingWith(page, lateCue).click();
    await shown(page, 'Combat-B');
    const text = readFileSync(sandbox.path(project, workUnit));

    rmSync(sandbox.path(project, workUnit));
    const notice = page.locator('.notices .error');
    assert.match(
        await notice.textContent(),
        /the music of 4 findings can no longer be judged, 2 new$/,
    );
    await card(page).getByText('not mended').waitFor();
    await findingWith(page, /work unit that is missing/).waitFor();

    writeFileSync(sandbox.path(project, workUnit), text);
    await card(page).getByRole('button', { name: 'Apply' }).waitFor();
    assert.equal(await page.getByRole('alert').textContent(), '');
});

pageTest('missing media are among the messages, and play nothing else', async (sandbox, open) => {
    const project = sandbox.copyExample('lantern-faulty');
    rmSync(sandbox.path(project, 'Originals/SFX/Story-Intro.wav'));
    const page = await open(await sandbox.serve(project), unheard);
    await checked(page);
    await findingWith(page, lateCue).click();
    await shown(page, 'Combat-B');
    await page.keyboard.press('l');
    await page.keyboard.press('r');
    await pressed(page, 'Play or stop');

    await findingWith(page, 'Story-Intro.wav: is missing').click();
    await page.getByRole('region', { name: 'Viewer' }).waitFor({ state: 'hidden' });
    const play = page.locator('[aria-label="Play or stop"]');
    await until(async () => (await play.getAttribute('aria-pressed')) === 'false');

    await openTab(page, 'Listen');
    await openTab(page, 'Messages');
    await rowsOf(page, 'Messages').filter({ hasText: 'Story-Intro.wav' }).first().waitFor();
});
