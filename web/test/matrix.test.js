import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';

import { openTab, pageTest, shortenMargin, shown, until } from './support/browser.js';
import { assertHeard, listen } from './support/ear.js';
import { exampleThatCuts, renderOfSeam } from './support/seams.js';

const second = 48000;

pageTest(
    'a red cell plays its worst seam, on the page and in the report',
    async (sandbox, open) => {
        const project = exampleThatCuts(sandbox, 'beat');
        const { seams } = JSON.parse(sandbox.run('check', project, '--json', '--report', 'r.html'));
        const errors = seams.filter(
            (s) => s.verdict === 'error' && /^Combat-. > Explore/.test(s.title),
        );
        assert.ok(errors.every((seam) => seam.findings[0].kind === 'click'));
        const [worst] = [...errors].sort((a, b) => b.findings[0].amount - a.findings[0].amount);
        assert.notEqual(worst, errors[0]);

        const hearCell = async (page) => {
            await openTab(page, 'Matrix');
            await page.getByRole('gridcell', { name: /^Combat to Explore: .* error$/ }).click();
            await shown(page, worst.title);
            await shortenMargin(page);
            return listen(page, () => page.keyboard.press('r'));
        };
        const address = await sandbox.serve(project, '--check');
        const page = await open(address);
        const heard = await hearCell(page);
        await page.close();
        const { stereo, at } = await renderOfSeam(sandbox, address, worst.id);
        assertHeard(heard, stereo, at - second, at + second);

        const report = await open(pathToFileURL(sandbox.path('r.html')).href);
        assertHeard(await hearCell(report), stereo, at - second, at + second, 1e-4);

        // It has room for only some of the seams, and those include one for each red or amber cell.
        const data = await report.locator('#data').textContent();
        const [{ seams: matrices, takes }] = JSON.parse(data).checks;
        const flagged = Object.values(matrices)
            .flat()
            .filter(({ verdict }) => verdict === 'error' || verdict === 'warning');
        assert.ok(flagged.some(({ id }) => !takes[id]));
        const played = flagged.filter((seam) => seam.isWorstOfCell);
        assert.equal(
            played.length,
            new Set(flagged.map(({ from, to }) => `${from.id} ${to.id}`)).size,
        );
        assert.ok(played.every(({ id }) => takes[id]?.audio.both));
    },
);

/** The texts of the matrix that leave their boxes, or are cut short. */
function overflowing(grid) {
    return [...grid.querySelectorAll('[role]')]
        .filter((box) => {
            const range = document.createRange();
            range.selectNodeContents(box);
            const [text, room] = [range.getBoundingClientRect(), box.getBoundingClientRect()];
            const sticksOut = Math.max(
                room.left - text.left,
                text.right - room.right,
                room.top - text.top,
                text.bottom - room.bottom,
            );
            return sticksOut > 0.5;
        })
        .map((box) => box.textContent);
}

pageTest('long names and large counts stay in their cells', async (sandbox, open) => {
    const project = exampleThatCuts(sandbox, 'beat');
    const file = sandbox.path(project, 'Interactive Music Hierarchy/Default Work Unit.wwu');
    const longName = 'Name="Explore-TransToBridge_138bpm3-4_L3M-P1M"';
    writeFileSync(file, readFileSync(file, 'utf8').replaceAll('Name="Explore"', longName));
    // A game's worth of seams in each cell.
    const multiply = async (route) => {
        const seams = await (await route.fetch()).json();
        await route.fulfill({ json: Array.from({ length: 20 }, () => seams).flat() });
    };
    const page = await open(await sandbox.serve(project, '--check'), {
        rates: [],
        routes: { '**/api/matrix?*': multiply },
    });
    await openTab(page, 'Matrix');
    await page
        .getByRole('gridcell', { name: /of \d,\d{3} error/ })
        .first()
        .click();
    await shown(page, '>');
    const grid = page.getByRole('grid');
    for (const width of [1366, 1280]) {
        await page.setViewportSize({ width, height: 768 });
        await until(() => grid.evaluate((element) => element.scrollWidth <= element.clientWidth));
        assert.deepEqual(await grid.evaluate(overflowing), []);
    }
    // The viewer has taken half of the list's room, and the seam that plays is still in sight.
    const exits = page.getByRole('listbox', { name: 'Exit points' });
    const row = await exits.getByRole('option', { selected: true }).boundingBox();
    const room = await exits.boundingBox();
    assert.ok(row.y >= room.y - 1 && row.y + row.height <= room.y + room.height + 1);
});
