import assert from 'node:assert/strict';
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';

import { objectNamed, openTab, pageTest, rowsOf, shown } from './support/browser.js';

const unheard = { rates: [] };

pageTest(
    'a source is opened by its path, from the recent ones, and by hand-over',
    async (sandbox, open) => {
        const [project, storm] = [sandbox.copyExample('lantern'), sandbox.copyExample('storm')];
        const url = await sandbox.serve();
        const page = await open(url, unheard);
        await page.getByLabel('Path').fill('nowhere.wproj');
        await page.keyboard.press('Enter');
        await page.getByRole('alert').getByText('nowhere.wproj:').waitFor();
        await page.getByLabel('Path').fill(`"${sandbox.path(project)}"`);
        await page.keyboard.press('Enter');
        await openTab(page, 'Listen');
        await objectNamed(page, 'Combat').click();
        await shown(page, 'Combat');

        const handedTo = sandbox.run('ui', `${storm}/storm.toml`, '--reuse', '--no-open');
        assert.equal(handedTo, `${url}\n`);
        await page.getByLabel('Mute rain').waitFor();

        await page.keyboard.press('Control+o');
        await page
            .getByRole('dialog')
            .getByRole('button', { name: /^lantern/ })
            .first()
            .click();
        await objectNamed(page, 'Alarm').waitFor();
        sandbox.run('ui', project, 'Explore', '--check', '--reuse', '--no-open');
        await page.getByText('Only Explore was checked').waitFor();
        await openTab(page, 'Listen');
        await shown(page, 'Explore');

        await page.getByLabel('Length').fill('soon');
        await page.getByRole('alert').getByText('"soon" is not a time').waitFor();
        await page.getByLabel('Length').fill('90h');
        await page.getByRole('button', { name: 'Cancel mixing' }).click();
        await page.getByRole('progressbar').waitFor({ state: 'hidden' });

        await sandbox.stopServers();
        await page.getByRole('alert').getByText('Segue has stopped').waitFor();
    },
);

pageTest(
    'a WAV and a work unit go and come back, and the page keeps its place',
    async (sandbox, open) => {
        const project = sandbox.copyExample('lantern');
        const page = await open(await sandbox.serve(project, 'Story'), unheard);
        await shown(page, 'Story');
        for (const [file, complaint] of [
            ['Originals/SFX/Story-Intro.wav', '1 missing file'],
            ['Interactive Music Hierarchy/Default Work Unit.wwu', 'is no longer in the source'],
        ]) {
            renameSync(sandbox.path(project, file), sandbox.path('away'));
            await page.getByText(complaint).first().waitFor();
            renameSync(sandbox.path('away'), sandbox.path(project, file));
            await page.getByText(complaint).first().waitFor({ state: 'detached' });
            await shown(page, 'Story');
        }
        assert.equal(await objectNamed(page, 'Story').getAttribute('aria-selected'), 'true');

        await objectNamed(page, 'Combat').click();
        await shown(page, 'Combat');
        await page.keyboard.press('n');
        await objectNamed(page, 'Combat').click({ modifiers: ['Control'] });
        await page.getByText('Choose something to play').waitFor();
        assert.equal(await page.getByRole('timer').textContent(), '0:00.000 / 0:00');
    },
);

pageTest('names are text, on the page and in the report', async (sandbox, open) => {
    const project = sandbox.copyExample('lantern-faulty');
    const name = '</script><!--<img src=x onerror=alert(1)>&amp;"';
    const escaped = name.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');
    const file = sandbox.path(project, 'Interactive Music Hierarchy/Default Work Unit.wwu');
    writeFileSync(
        file,
        readFileSync(file, 'utf8').replaceAll('Name="Explore-C"', `Name="${escaped}"`),
    );
    sandbox.run('check', project, '--only', 'Explore', '--report', 'r.html');

    const served = await sandbox.serve(project, 'Explore', '--check');
    for (const url of [served, pathToFileURL(sandbox.path('r.html')).href]) {
        const page = await open(url, unheard);
        await rowsOf(page, 'Findings').filter({ hasText: name }).first().click();
        await shown(page, name);
        await page.getByRole('tab', { name: 'Matrix' }).click();
        await rowsOf(page, 'Containers')
            .filter({ hasText: /^Explore.*steps/ })
            .click();
        await page.getByRole('rowheader').getByText(name, { exact: true }).waitFor();
        assert.equal(await page.locator('img').count(), 0);
    }
});
