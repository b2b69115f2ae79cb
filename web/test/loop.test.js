// The Loop view: what it plays, what it writes, and what it keeps.

import assert from 'node:assert/strict';
import { readFileSync, renameSync, writeFileSync } from 'node:fs';

import { openTab, pageTest, rowsOf } from './support/browser.js';
import { assertHeard, listen } from './support/ear.js';
import { readWav } from './support/wav.js';

const rate = 48000;
const beat = rate / 2;
const period = 12 * beat;
const total = 19 * beat - 7777;

/** Plucked notes at 120 BPM: two beats of intro, one pass of three bars, and the start of the next. */
function tune() {
    const stereo = new Float32Array(2 * total);
    for (let at = 0; at < total; at++) {
        const count = Math.floor(at / beat);
        const note = count < 2 ? 15 + count : ((count - 2) * 5) % 12;
        const seconds = (at % beat) / rate;
        const phase = 2 * Math.PI * 220 * 2 ** (note / 12) * seconds;
        const level = Math.exp(-6 * seconds) * (1 - 2 * seconds) * Math.min(1, seconds * 500);
        const drone = 0.02 * Math.cos((2 * Math.PI * 55 * at) / rate);
        stereo[2 * at] = 0.4 * level * Math.sin(phase) + drone;
        stereo[2 * at + 1] = 0.3 * level * Math.sin(2 * phase) + drone;
    }
    return stereo;
}

function wavOf(stereo) {
    const header = Buffer.alloc(44);
    header.write('RIFF....WAVEfmt ');
    header.write('data', 36);
    const words = {
        4: 36 + stereo.byteLength,
        16: 16,
        20: 0x20003,
        24: rate,
        28: 8 * rate,
        32: 0x200008,
        40: stereo.byteLength,
    };
    Object.entries(words).forEach(([at, word]) => header.writeUInt32LE(word, Number(at)));
    return Buffer.concat([header, Buffer.from(stereo.buffer)]);
}

/** What a game plays from a WAV with loop points: its intro, and three passes. */
function playedFrom(path) {
    const bytes = readFileSync(path);
    const { stereo } = readWav(bytes);
    const tags = bytes.lastIndexOf('smpl') + 52;
    const [begin, end] = [bytes.readUInt32LE(tags), bytes.readUInt32LE(tags + 4) + 1];
    const played = new Float32Array(2 * (end + 2 * (end - begin)));
    played.set(stereo.subarray(0, 2 * end));
    played.set(stereo.subarray(2 * begin, 2 * end), 2 * end);
    played.set(stereo.subarray(2 * begin, 2 * end), 2 * (2 * end - begin));
    return { played, length: end - begin };
}

async function openEditor(sandbox, open, stereo = tune()) {
    writeFileSync(sandbox.path('my tune.wav'), wavOf(stereo));
    const page = await open(await sandbox.serve('my tune.wav'));
    await openTab(page, 'Loop');
    await settled(page);
    await page.getByLabel('Played on each side of the join').selectOption('1');
    return page;
}

function settled(page) {
    return page.locator('.loop-view[aria-busy=false]').waitFor();
}

function verdict(page, text) {
    return page.getByRole('status', { name: 'Verdict' }).getByText(text).waitFor();
}

async function pointsOn(page) {
    const read = async (edge) => Number(await page.getByLabel(`${edge}, in samples`).inputValue());
    return [await read('Begin'), await read('End')];
}

async function setPoint(page, edge, frame) {
    await page.getByLabel(`${edge}, in samples`).fill(String(frame));
    await page.keyboard.press('Enter');
}

/** Gives what the page then says. */
async function exportAs(page, name) {
    await page.getByLabel('Name of the loop file').fill(name);
    await settled(page);
    await page.getByRole('button', { name: 'Export', exact: true }).click();
    const said = page.getByRole('log', { name: 'Loop file' });
    await said.locator('> *').first().waitFor();
    return said.textContent();
}

async function assertCommandWrites(sandbox, page, name) {
    renameSync(sandbox.path(name), sandbox.path('from the page'));
    sandbox.runLine(await page.locator('.loop-export code').textContent());
    assert.ok(readFileSync(sandbox.path(name)).equals(readFileSync(sandbox.path('from the page'))));
}

function hearJoin(page, start) {
    return listen(page, start, start, 'Play the join, or stop');
}

pageTest(
    'one click plays a loop across its join, as its file will sound',
    async (sandbox, open) => {
        const page = await openEditor(sandbox, open);
        const { loops } = JSON.parse(
            sandbox.run('loop', 'my tune.wav', '--json', '--format', 'f32', '-o', 'best.wav'),
        );
        assert.equal(await rowsOf(page, 'Loops').count(), loops.length);
        assert.match(await rowsOf(page, 'Loops').first().textContent(), /6.000 s3 bars at 120 BPM/);
        assert.deepEqual(await pointsOn(page), [loops[0].begin, loops[0].begin + period]);
        await verdict(page, 'passes the check');

        const heard = await hearJoin(page, () => rowsOf(page, 'Loops').first().click());
        const join = loops[0].end + period;
        assertHeard(heard, playedFrom(sandbox.path('best.wav')).played, join - rate, join + rate);

        await page.getByLabel('Bit depth of the loop file').selectOption('f32');
        assert.match(await exportAs(page, 'mine'), /Wrote .*mine.wav/);
        assert.ok(
            readFileSync(sandbox.path('mine.wav')).equals(readFileSync(sandbox.path('best.wav'))),
        );
        await assertCommandWrites(sandbox, page, 'mine.wav');
    },
);

pageTest('nudged points are heard, written and kept over a reload', async (sandbox, open) => {
    const page = await openEditor(sandbox, open);
    const [begin, end] = await pointsOn(page);
    for (const nudge of [
        'End: one beat earlier',
        'End: one sample later',
        'Begin: one sample earlier',
    ]) {
        await page.getByLabel(nudge).click();
    }
    await page.getByLabel('Move both points').check();
    await page.getByLabel('Begin: one beat later').click();
    const points = [begin - 1 + beat, end + 1];
    assert.deepEqual(await pointsOn(page), points);
    await page.getByLabel('Join', { exact: true }).selectOption('cut');
    await verdict(page, /click/i);
    await page.getByLabel('Join', { exact: true }).selectOption('crossfade');
    await page.getByLabel('Length of the join').fill('300ms');
    await page.getByLabel('Bit depth of the loop file').selectOption('f32');
    await exportAs(page, 'nudged.wav');

    const { played, length } = playedFrom(sandbox.path('nudged.wav'));
    assert.equal(length, period - beat + 2);
    const heard = await hearJoin(page, () => page.keyboard.press('Space'));
    assertHeard(heard, played, points[1] + length - rate, points[1] + length + rate);

    await page.reload();
    await settled(page);
    assert.deepEqual(await pointsOn(page), points);
    await assertCommandWrites(sandbox, page, 'nudged.wav');
});

pageTest('an edge is dragged by whole beats, which do not drift', async (sandbox, open) => {
    const page = await openEditor(sandbox, open);
    await setPoint(page, 'Begin', 0);
    await setPoint(page, 'End', 16 * beat);
    const { x, y, width } = await page.getByRole('img', { name: 'The whole file' }).boundingBox();
    await page.mouse.move(x + (width * 16 * beat) / total, y + 40);
    await page.mouse.down();
    await page.mouse.move(x + (width * 12.7 * beat) / total, y + 40);
    await page.mouse.up();
    assert.deepEqual(await pointsOn(page), [0, 13 * beat]);

    await page.getByLabel('Tempo of the loop').fill('131');
    const exact = (60 * rate) / 131;
    await setPoint(page, 'End', Math.round(4 * exact));
    await page.getByLabel('End: one beat later').click({ clickCount: 8 });
    assert.deepEqual(await pointsOn(page), [0, Math.round(12 * exact)]);
});

pageTest('an export replaces what the command would, and no more', async (sandbox, open) => {
    const page = await openEditor(sandbox, open);
    const source = readFileSync(sandbox.path('my tune.wav'));
    assert.doesNotMatch(await exportAs(page, 'my tune'), /Wrote/);
    writeFileSync(sandbox.path('master.wav'), source);
    await page.getByLabel('Name of the loop file').fill('master');
    const asked = page.waitForEvent('dialog').then((dialog) => dialog.dismiss());
    await page.getByRole('button', { name: 'Export', exact: true }).click();
    await asked;
    await page.getByRole('button', { name: 'Export', exact: true }).waitFor();
    assert.ok(readFileSync(sandbox.path('master.wav')).equals(source));
    page.on('dialog', (dialog) => dialog.accept());
    assert.match(await exportAs(page, 'master'), /Wrote .*master.wav/);
    writeFileSync(sandbox.path('notes.wav'), 'not audio');
    assert.doesNotMatch(await exportAs(page, 'notes'), /Wrote/);
    assert.equal(readFileSync(sandbox.path('notes.wav'), 'utf8'), 'not audio');
    assert.match(await exportAs(page, ''), /Wrote .*my tune \(2\).wav/);
    assert.ok(readFileSync(sandbox.path('my tune.wav')).equals(source));

    await page.getByLabel('Kind of loop file').selectOption('ogg');
    assert.match(await exportAs(page, ''), /Wrote .*my tune.ogg/);
    await assertCommandWrites(sandbox, page, 'my tune.ogg');

    await setPoint(page, 'End', 99 * rate);
    await verdict(page, 'do not lie within the audio');
    assert.ok(await page.getByRole('button', { name: 'Export', exact: true }).isDisabled());
});

pageTest(
    'a file with no loop takes points by hand, and a save is followed',
    async (sandbox, open) => {
        const page = await openEditor(sandbox, open, new Float32Array(2 * rate));
        await page.getByText('Nothing in this file loops well').waitFor();
        assert.deepEqual(await pointsOn(page), [0, rate]);
        await setPoint(page, 'Begin', 1000);
        await page.getByLabel('Keep what comes before it').uncheck();
        await page.getByLabel('Bit depth of the loop file').selectOption('f32');

        writeFileSync(sandbox.path('my tune.wav'), wavOf(tune()));
        await rowsOf(page, 'Loops').first().waitFor();
        await exportAs(page, 'cut');
        assert.deepEqual(
            readWav(readFileSync(sandbox.path('cut.wav'))).stereo,
            tune().slice(2000, 2 * rate),
        );

        await page.getByLabel('Tempo', { exact: true }).fill('120');
        await page.getByLabel('Bars', { exact: true }).fill('4');
        await page.keyboard.press('Enter');
        await verdict(page, '4 bars at 120 BPM');
        assert.deepEqual(await pointsOn(page), [0, 16 * beat]);
    },
);
