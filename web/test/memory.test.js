import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';

import {
    objectNamed,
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
    card,
    checked,
    findingWith,
    lateCue,
    quietSegment,
    renderSeam,
} from './support/findings.js';

const second = 48000;

async function reload(page) {
    await page.reload();
    await page.evaluate(() => window.ear.isReady);
}

/** Until the server has written this down. */
function kept(sandbox, text) {
    const folder = sandbox.path('.config/pages');
    const has = (name) =>
        name.endsWith('.json') && readFileSync(`${folder}/${name}`, 'utf8').includes(text);
    return until(() => existsSync(folder) && readdirSync(folder).some(has));
}

async function acceptChosen(page) {
    await page.getByRole('button', { name: 'Accept…' }).click();
    await page.getByRole('dialog').getByRole('button', { name: 'Accept' }).click();
    await page.getByText('1 accepted').waitFor();
}

pageTest(
    'the selection, script and check survive a reload and a new run',
    async (sandbox, open) => {
        const project = sandbox.copyExample('lantern-faulty');
        const page = await open(await sandbox.serve(project, 'Story', '-t', '9s'));
        await shown(page, 'Story');
        await objectNamed(page, 'Explore').first().click();
        await page.getByLabel('Length').fill('40s');
        await page.getByLabel('Seed').fill('3');
        await page.getByRole('button', { name: 'Check the selection' }).click();
        await checked(page);
        await findingWith(page, quietSegment).click();
        await shown(page, 'Explore-C');
        const { stereo, markers } = sandbox.render(project, 'Explore', '-t', '40s', '--seed', '3');

        const assertKept = async (later) => {
            await later.getByText('Only Explore was checked').waitFor();
            await card(later).getByText(quietSegment).waitFor();
            await shown(later, 'Explore-C');
            await openTab(later, 'Listen');
            await later.getByRole('timer').getByText('/ 0:40').waitFor();
            await shortenMargin(later);
            const heard = await listen(later, () => later.keyboard.press('n'));
            assertHeard(heard, stereo, markers[1].at - second, markers[1].at + second);
            await openTab(later, 'To do');
            await kept(sandbox, '"view":"To do"');
        };
        await reload(page);
        await assertKept(page);
        await page.close();
        await sandbox.stopServers();
        await assertKept(await open(await sandbox.serve(project)));
    },
);

pageTest("a scene's mix survives a reload, and another source between", async (sandbox, open) => {
    const scene = `${sandbox.copyExample('storm')}/storm.toml`;
    const project = sandbox.copyExample('lantern');
    const page = await open(await sandbox.serve(scene, '-t', '2s'));
    await shown(page, 'storm');
    await page.getByLabel('Volume of wind').fill('-12');
    await page.getByLabel('Mute music').click();
    const mix = ['--set', 'volume:wind=-12', '--set', 'mute:music=on'];
    const { stereo } = sandbox.render(scene, '-t', '2s', ...mix);
    const assertMixed = async () => {
        await shown(page, 'storm');
        const play = () => page.keyboard.press('Space');
        assertHeard(await listen(page, play, play), stereo, 0, 2 * second);
    };
    await reload(page);
    await assertMixed();

    sandbox.run('ui', project, 'Story', '--reuse', '--no-open');
    await shown(page, 'Story');
    assert.equal(await page.getByLabel('Length').inputValue(), '');
    sandbox.run('ui', scene, '--reuse', '--no-open');
    await assertMixed();
});

pageTest('the baseline that was named stays the one in use', async (sandbox, open) => {
    const project = sandbox.copyExample('lantern-faulty');
    const page = await open(await sandbox.serve(project, '--baseline', 'mine.json'), { rates: [] });
    await checked(page);
    await page.keyboard.press('Control+o');
    await page.getByRole('dialog').getByLabel('Path').fill(sandbox.path(project));
    await page.keyboard.press('Enter');
    await page.getByRole('status').getByText('the same findings').waitFor();
    await findingWith(page, lateCue).click();
    await acceptChosen(page);
    assert.equal(JSON.parse(readFileSync(sandbox.path('mine.json'), 'utf8')).accepted.length, 1);

    await page.close();
    await sandbox.stopServers();
    const later = await open(await sandbox.serve(project), { rates: [] });
    await later.getByText('1 accepted').waitFor();
    assert.deepEqual(
        readdirSync(sandbox.path(project)).filter((name) => name.startsWith('segue')),
        [],
    );
});

pageTest('two tabs keep their own check, selection and audio', async (sandbox, open) => {
    const project = sandbox.copyExample('lantern-faulty');
    const address = await sandbox.serve(project);
    const first = await open(address);
    await checked(first);
    await listen(first, () => findingWith(first, lateCue).click());
    await shortenMargin(first);
    await first.getByRole('button', { name: 'After', exact: true }).waitFor();
    const faulty = await renderSeam(sandbox, first);

    const other = await open(address, { rates: [] });
    await openTab(other, 'Listen');
    await objectNamed(other, 'Explore').first().click();
    // More takes than the server keeps for nobody.
    for (let seconds = 10; seconds < 25; seconds++) {
        await other.getByLabel('Length').fill(`${seconds}s`);
        await other.getByRole('timer').getByText(`/ 0:${seconds}`).waitFor();
    }
    await other.getByRole('button', { name: 'Check the selection' }).click();
    await other.getByText('Only Explore was checked').waitFor();
    await checked(other);
    await findingWith(other, quietSegment).click();
    await acceptChosen(other);

    await first.getByText('1 accepted').waitFor();
    assert.equal(await rowsOf(first, 'Findings').count(), 3);
    // Neither of these has been fetched yet.
    const outgoing = await listen(first, () => first.keyboard.press('o'));
    assert.ok(outgoing.some((sample) => sample !== 0));
    await listen(first, () => first.keyboard.press('b'));
    assertHeardSeam(await listen(first, () => first.keyboard.press('b')), faulty);

    await reload(first);
    await card(first).getByRole('heading', { name: lateCue }).waitFor();
    assert.equal(await first.getByText(/^Only .* was checked/).count(), 0);
});
