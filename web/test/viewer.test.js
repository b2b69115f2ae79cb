import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';

import { caption, pageTest, rowsOf, shortenMargin, shown, until } from './support/browser.js';
import { assertHeard, findIn, listen } from './support/ear.js';
import { clickPicture, pixelsOf } from './support/picture.js';
import { exampleThatCuts } from './support/seams.js';
import { wavOf } from './support/wav.js';

const second = 48000;
/** How far down the canvas each is. */
const [flags, waveform] = [27, 60];

function stopped(page) {
    return page.getByRole('button', { name: 'Play or stop', pressed: false }).waitFor();
}

pageTest(
    'a flag that shares its frame with a Switch plays its transition',
    async (sandbox, open) => {
        const project = exampleThatCuts(sandbox, 'immediate');
        const script = [
            'Music',
            '-t',
            '8s',
            '--set',
            'Gameplay=Explore',
            '--at',
            '4s',
            'Gameplay=Story',
        ];
        const { markers, stereo } = sandbox.render(project, ...script);
        const together = markers.filter(({ at }) => at === 4 * second).map(({ label }) => label);
        assert.match(together.join(), /^Switch.*,Transition/);
        const page = await open(await sandbox.serve(project, ...script));
        await shown(page, 'Music');
        await shortenMargin(page);

        for (const [right, down] of [
            [60, flags],
            [1, waveform],
        ]) {
            await rowsOf(page, 'Markers').first().click();
            await stopped(page);
            await shown(page, /Entry0:00/);
            await page.keyboard.press('0');
            await shown(page, 'Music');
            const heard = await listen(page, () => clickPicture(page, 0.5, right, down));
            assertHeard(heard, stereo, 3 * second, 5 * second);
            assert.match(await caption(page).textContent(), /Transition0:04\.000/);
        }
        const incoming = await listen(page, () =>
            page.getByLabel('Solo the incoming side').click(),
        );
        assertHeard(incoming, sandbox.render(project, 'Story-Intro').stereo, 0, second);
    },
);

pageTest(
    'N, P and Z go from the playhead, and a solo ends away from its seam',
    async (sandbox, open) => {
        const project = sandbox.copyExample('lantern');
        const page = await open(await sandbox.serve(project, 'Story', '-t', '40s'));
        await shown(page, 'Story');
        const { stereo } = sandbox.render(project, 'Story', '-t', '40s');
        const clickAt = async (seconds) => {
            await stopped(page);
            await page.keyboard.press('0');
            await shown(page, 'Story');
            await clickPicture(page, seconds / 40, 0, waveform);
        };
        const pressAndStop = async (key) => {
            await page.keyboard.press(key);
            await page.keyboard.press('Space');
        };
        await pressAndStop('n');
        await clickAt(4);
        const heard = await listen(page, () => page.keyboard.press('n'));
        assertHeard(heard, stereo, 3 * second, 9 * second);
        await clickAt(8);
        await pressAndStop('p');
        assert.match(await caption(page).textContent(), /0:06\.000/);

        await clickAt(4);
        await page.keyboard.press('z');
        await shown(page, 'Story');
        await clickPicture(page, 0.25, 0, waveform);
        const seconds = Number(/^0:([\d.]+)/.exec(await page.getByRole('timer').textContent())[1]);
        assert.ok(Math.abs(seconds - 4) < 0.1, `Z went to ${seconds} s`);

        const solos = page.getByRole('group', { name: 'Mutes and solos' });
        await pressAndStop('o');
        await solos.getByText('Outgoing side').waitFor();
        await clickAt(38.5);
        assert.ok(await solos.isHidden());
        const play = () => page.keyboard.press('Space');
        assert.notEqual(
            findIn(await listen(page, play, play), stereo, 39 * second, 39.5 * second),
            null,
        );
    },
);

pageTest('the spectrogram shows sound that is out of phase', async (sandbox, open) => {
    // One second in phase, then one with the right channel upside down.
    const sampleAt = (_, i) => {
        const frame = Math.floor(i / 2);
        const sign = frame >= second && i % 2 === 1 ? -1 : 1;
        return 0.3 * sign * Math.sin((2 * Math.PI * 1000 * frame) / second);
    };
    const scene = '[layers.tone]\nfile = "tone.wav"\n';
    writeFileSync(
        sandbox.path('tone.wav'),
        wavOf(Float32Array.from({ length: 4 * second }, sampleAt)),
    );
    writeFileSync(sandbox.path('phase.toml'), scene);
    const page = await open(await sandbox.serve('phase.toml', '-t', '2s'), { rates: [] });
    await shown(page, 'phase');
    await page.keyboard.press('s');
    await shown(page, 'phase');
    const { height } = await page.getByLabel('Waveform and lanes').boundingBox();
    const brightest = async (share) => {
        const pixels = await pixelsOf(page, [share, share + 0.01], [height * 0.6, height - 26]);
        return Math.max(...pixels.map(([red]) => red));
    };
    const [inPhase, outOfPhase] = [await brightest(0.3), await brightest(0.7)];
    assert.ok(inPhase > 200 && Math.abs(outOfPhase - inPhase) < 5, `${inPhase} and ${outOfPhase}`);
});

pageTest('Escape empties a filter and brings its whole list back', async (sandbox, open) => {
    const project = sandbox.copyExample('lantern');
    const page = await open(await sandbox.serve(project, 'Music'), { rates: [] });
    await page.getByRole('button', { name: 'Other joins' }).click();
    await rowsOf(page, 'Other joins').first().waitFor();
    for (const [label, list] of [
        ['Filter the joins', 'Other joins'],
        ['Search', 'Objects'],
    ]) {
        const field = page.getByRole('searchbox', { name: label, exact: true });
        const rows = () => rowsOf(page, list).allTextContents();
        const whole = await rows();
        await field.pressSequentially('no such name');
        assert.deepEqual(await rows(), []);
        await page.keyboard.press('Escape');
        assert.equal(await field.inputValue(), '');
        await until(async () => (await rows()).join() === whole.join());

        // From within what is left of the list too.
        await field.pressSequentially('combat');
        await page.getByRole('listbox', { name: list, exact: true }).press('Escape');
        assert.equal(await field.inputValue(), '');
        await until(async () => (await rows()).join() === whole.join());
    }
});
