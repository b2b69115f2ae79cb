import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';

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
import { pixelsOf } from './support/picture.js';
import { readWav } from './support/wav.js';

const second = 48000;

function solos(page) {
    return page.getByRole('group', { name: 'Mutes and solos' });
}

/** How much of the waveform has the colour of a solo, between two shares of its width. */
async function soloInk(page, from, to) {
    const pixels = await pixelsOf(page, [from, to], [40, 90]);
    return pixels.filter(([red, , blue]) => red > blue + 80).length / pixels.length;
}

pageTest('a track is soloed and muted, as heard and as drawn', async (sandbox, open) => {
    const project = sandbox.copyExample('lantern');
    const script = ['Story', '-t', '12s'];
    const page = await open(await sandbox.serve(project, ...script));
    await shown(page, 'Story');
    await shortenMargin(page);
    sandbox.run('render', project, ...script, '--stems', '--format', 'f32', '-o', 'stems/');
    const stem = (name) => readWav(readFileSync(sandbox.path(`stems/Story-${name}.wav`))).stereo;
    const [intro, melody] = [stem('Intro'), stem('Theme-Melody')];
    const whole = sandbox.render(project, ...script);
    const { at } = whole.markers[1];
    const assertPlays = async (key, stereo) => {
        const heard = await listen(page, () => page.keyboard.press(key));
        assertHeard(heard, stereo, at - second, at + second);
    };
    assert.equal(await soloInk(page, 0.6, 0.9), 0);

    await page.getByLabel('Solo track Story-Theme-Melody').click();
    await assertPlays('n', melody);
    await page.keyboard.press('0');
    await shown(page, 'Story');
    const [duringIntro, duringTheme] = [
        await soloInk(page, 0.1, 0.4),
        await soloInk(page, 0.6, 0.9),
    ];
    assert.ok(duringIntro < 0.05 && duringTheme > 0.1, `${duringIntro} and ${duringTheme}`);

    await page.getByLabel('End the solo of Story-Theme-Melody').click();
    await page.getByLabel('Mute track Story-Theme-Chords').click();
    await page.reload();
    await page.evaluate(() => window.ear.isReady);
    await page
        .getByRole('button', { name: 'Mute track Story-Theme-Chords', pressed: true })
        .waitFor();
    await shortenMargin(page);
    await assertPlays(
        'n',
        intro.map((sample, i) => sample + melody[i]),
    );
    await assertPlays('i', melody);
    assert.match(await solos(page).textContent(), /Incoming side.*Story-Theme-Chords/);

    await page.keyboard.press('u');
    await solos(page).waitFor({ state: 'hidden' });
    await assertPlays('r', whole.stereo);

    // A solo that is left on shows in other music too, and does not silence it.
    await page.getByLabel('Solo track Story-Theme-Melody').click();
    await objectNamed(page, 'Treasure').click();
    await shown(page, 'Treasure');
    await solos(page).getByText('Story-Theme-Melody').waitFor();
    const play = () => page.keyboard.press('Space');
    const treasure = sandbox.render(project, 'Treasure').stereo;
    const heard = await listen(page, play, () => page.keyboard.press('Home').then(play));
    assert.notEqual(findIn(heard, treasure, 1000, second), null);
});

pageTest('thirty tracks keep their names and their height, and scroll', async (sandbox, open) => {
    const folder = sandbox.copyExample('storm');
    const scene = `${folder}/many.toml`;
    const layer = (_, i) => `[layers.stem_${i + 1}]\nfile = "wind.wav"\nvolume = "-${i + 6} dB"\n`;
    writeFileSync(sandbox.path(scene), Array.from({ length: 30 }, layer).join(''));
    const page = await open(await sandbox.serve(scene, '-t', '2s'));
    await shown(page, 'many');
    // As beside the to-do list.
    await page.locator('.viewer').evaluate((viewer) => {
        viewer.style.cssText = 'flex:none;width:850px;height:380px';
    });
    const list = page.getByRole('list', { name: 'Tracks' });
    const tracks = list.getByRole('listitem');
    const boxes = await tracks.evaluateAll((rows) => rows.map((row) => row.offsetHeight));
    assert.equal(boxes.length, 30);
    assert.ok(Math.min(...boxes) >= 16);
    assert.ok((await page.locator('.transport').boundingBox()).height < 45);

    const last = tracks.filter({ hasText: 'stem_30' });
    const isInSight = async () => {
        const [row, room] = [await last.boundingBox(), await list.boundingBox()];
        return row.y + row.height <= room.y + room.height + 1;
    };
    await until(async () => (await list.boundingBox()).height < 200);
    assert.ok(!(await isInSight()));
    const { x, y, width, height } = await page.getByLabel('Waveform and lanes').boundingBox();
    await page.mouse.move(x + width / 2, y + height - 20);
    await page.mouse.wheel(0, 2000);
    await until(isInSight);

    await last.getByLabel('Solo track').click();
    await shown(page, 'many');
    // The lanes have scrolled with their names: the last is lit, and the one above it is not.
    const brightness = async (above) => {
        const pixels = await pixelsOf(page, [0.7, 0.8], [height - above - 4, height - above]);
        return Math.max(...pixels[0]);
    };
    await until(async () => (await brightness(6)) > 1.5 * (await brightness(25)));

    const mutes = Array.from({ length: 29 }, (_, i) => ['--set', `mute:stem_${i + 1}=on`]);
    const alone = sandbox.render(scene, '-t', '2s', ...mutes.flat());
    const play = () => page.keyboard.press('Space');
    assertHeard(await listen(page, play, play), alone.stereo, 0, 2 * second);
});

pageTest("a playlist's loop is marked, and its other joins are heard", async (sandbox, open) => {
    const project = sandbox.copyExample('lantern');
    const page = await open(await sandbox.serve(project, 'Story', '-t', '40s'));
    await shown(page, 'Story');
    await shortenMargin(page);
    await page.keyboard.press('n');
    assert.doesNotMatch(await caption(page).textContent(), /loops/);
    await page.keyboard.press('n');
    assert.match(await caption(page).textContent(), /0:30\.000Story loops/);
    await page.getByRole('button', { name: 'Other joins' }).click();
    await page.getByText('This take has every join of Story').waitFor();
    await page.close();

    const script = ['Explore', '-t', '15s', '--seed', '3'];
    const other = await open(await sandbox.serve(project, ...script));
    await shown(other, 'Explore');
    await shortenMargin(other);
    const [first, next] = sandbox
        .render(project, ...script)
        .markers.map(({ label }) => label.slice(7));
    const names = ['Explore-A', 'Explore-B', 'Explore-C'];
    const undrawn = names
        .flatMap((from) => names.filter((to) => to !== from).map((to) => [from, to]))
        .filter(([from, to]) => from !== first || to !== next);
    await other.getByRole('button', { name: 'Other joins' }).click();
    await other.getByText('5 joins not in this take').waitFor();
    const joins = rowsOf(other, 'Other joins');
    assert.deepEqual(
        await joins.allTextContents(),
        undrawn.map(([from, to]) => `${from}→ ${to}Explore · step`),
    );
    for (const index of [4, 1]) {
        const picked = sandbox.render(
            project,
            'Explore',
            '-t',
            '15s',
            '--pick',
            `Explore=${undrawn[index]}`,
        );
        const { at } = picked.markers[1];
        const heard = await listen(other, () => joins.nth(index).click());
        assertHeard(heard, picked.stereo, at - second, at + second);
    }
    await other.getByRole('button', { name: 'Back to Explore' }).click();
    await shown(other, /^Explore1 seam/);
});
