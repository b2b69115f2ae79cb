import assert from 'node:assert/strict';
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';

import { objectNamed, openTab, pageTest, rowsOf, shown, until } from './support/browser.js';
import {
    buttonNamed,
    commandOn,
    field,
    filesIn,
    openRender,
    queued,
    render,
    renderBothWays,
    setOptions,
    unheard,
} from './support/render.js';
import { readWav } from './support/wav.js';

pageTest('each kind of file equals what its command writes', async (sandbox, open) => {
    const project = sandbox.copyExample('lantern');
    const page = await openRender(open, await sandbox.serve(project, 'Combat', '-t', '3s'));
    await field(page, 'Folder').fill(`"${sandbox.path('out')}"`);
    const both = (pattern) => renderBothWays(sandbox, page, pattern);

    await field(page, 'File name').fill("it's a fight");
    await setOptions(page, {
        'Bit depth': 's16',
        'Sample rate': '44100',
        Resampling: 'best',
        Loudness: '-20',
        'For Audacity': true,
        'For REAPER': true,
        'Frames a second': '25',
        'Time stamp': '01:00:00:05',
    });
    const mix = await both(/--timestamp/);
    const names = ['labels.txt', 'markers.csv', 'wav'].map((end) => `it's a fight.${end}`);
    assert.deepEqual(Object.keys(mix), names);
    const wav = mix[names[2]];
    const format = wav.indexOf('fmt ') + 8;
    assert.deepEqual([wav.readUInt32LE(format + 4), wav.readUInt16LE(format + 14)], [44100, 16]);
    assert.equal(wav.readUInt32LE(wav.indexOf('bext') + 8 + 338), 3600.2 * 44100);
    assert.match(await queued(page).first().textContent(), /-20\.0 LUFS/);

    await field(page, 'File name').fill('');
    await field(page, 'Format').selectOption('flac');
    await setOptions(page, { Stems: 'track', 'Stem groups': 'Rhythm=drums,bass\n' });
    assert.deepEqual(Object.keys(await both(/--group/)), [
        'Combat/Combat-A-Band.flac',
        'Combat/Rhythm.flac',
    ]);

    await field(page, 'Length').fill('');
    await field(page, 'File name').fill('pass.wav');
    await setOptions(page, { 'Bit depth': 'f32', 'Loop file': 'pass' });
    const pass = (await both(/--no-intro/))['pass.wav'];
    assert.equal(readWav(pass).stereo.length / 2, 25.6 * 48000);
    assert.ok(pass.includes('smpl'));

    await setOptions(page, {});
    await field(page, 'Length').fill('2s');
    await objectNamed(page, 'Story').click({ modifiers: ['Control'] });
    for (const type of ['rpp', 'ogg']) {
        await field(page, 'Format').selectOption(type);
        const files = await both(new RegExp(`Story .*--type ${type}`));
        assert.deepEqual(Object.keys(files), [`Combat.${type}`, `Story.${type}`]);
    }
});

pageTest('every key of a script is in the form', async (sandbox, open) => {
    const project = sandbox.copyExample('lantern');
    const page = await openRender(
        open,
        await sandbox.serve(project, 'Music', '-o', 'out', '-t', '9s'),
    );
    await field(page, 'Gameplay').selectOption('Explore');
    await field(page, 'Loops').fill('1');
    assert.equal(await field(page, 'Length').inputValue(), '');
    await field(page, 'Fade out').fill('2s');
    await field(page, 'From').fill('9s');
    await field(page, 'Seed').fill('4');
    await buttonNamed(page, 'Pick').click();
    await field(page, 'Object of pick 1').selectOption('Explore');
    await field(page, 'Next choice of pick 1').selectOption('Explore-C');
    await field(page, 'Next choice of pick 1').selectOption('Explore-C');
    await buttonNamed(page, 'Timed change').click();
    await field(page, 'Subject of change 1').selectOption('Treasure_Found');
    await setOptions(page, { 'Bit depth': 'f32' });
    const written = readWav(
        (await renderBothWays(sandbox, page, /Treasure_Found.*f32/))['Music.wav'],
    );

    writeFileSync(
        sandbox.path('typed.toml'),
        `loops = 1\nfade_out = 2\nfrom = 9\nseed = 4\nset = { Gameplay = "Explore" }
         pick = { Explore = ["Explore-C", "Explore-C"] }\nat = [{ time = 10, post = "Treasure_Found" }]`,
    );
    assert.deepEqual(written, sandbox.render(project, 'Music', '--script', 'typed.toml'));
    assert.ok(written.markers.some(({ label }) => label === 'Entry: Explore-C'));

    const command = await commandOn(page, /f32/);
    await buttonNamed(page, 'Clear').click();
    await commandOn(page, /Music --format/);
    await page.locator('input[type=file]').setInputFiles(sandbox.path('typed.toml'));
    assert.equal(await commandOn(page, /--pick/), command);
    assert.equal(await field(page, 'Fade out').inputValue(), '2s');
});

pageTest("a game's log is chosen, shown, rendered and remembered", async (sandbox, open) => {
    const project = sandbox.copyExample('lantern');
    writeFileSync(
        sandbox.path('my session.csv'),
        '# Did it switch?\r\ntime;name;value\r\n01:00:00:00;Gameplay;Story\r\n01:00:03:12;Gameplay;Combat\r\n01:00:04:00;Jump;\r\n',
    );
    const page = await openRender(open, await sandbox.serve(project, 'Music', '-o', 'out'));
    await buttonNamed(page, "Game's log").click();
    await page.getByRole('dialog').getByText('my session.csv').click();
    await page.getByRole('alert').getByText('needs a frame rate').waitFor();
    await field(page, 'Frame rate of the log').fill('24');
    await field(page, 'Start in the log').fill('01:00:01:00');
    await rowsOf(page, 'Markers')
        .filter({ hasText: /0:02\.500.*Gameplay=Combat/ })
        .waitFor();
    await field(page, 'Remarks on the script')
        .getByText(/does not have: Jump/)
        .waitFor();

    await setOptions(page, { 'Bit depth': 'f32' });
    await commandOn(page, /f32/);
    await page.reload();
    const { markers } = readWav((await renderBothWays(sandbox, page, /--log.*f32/))['Music.wav']);
    assert.deepEqual(markers[1], { at: 2.5 * 48000, label: 'Switch: Gameplay=Combat' });

    appendFileSync(sandbox.path('my session.csv'), '01:00:09:00;Gameplay;Explore\r\n');
    await page.evaluate(() => window.dispatchEvent(new Event('focus')));
    await rowsOf(page, 'Markers')
        .filter({ hasText: /0:08\.000.*Gameplay=Explore/ })
        .waitFor();

    await field(page, 'Remove the log').click();
    await commandOn(page, /Music --format/);
});

pageTest('renders queue, outlast a reload, and say what they wrote', async (sandbox, open) => {
    const project = sandbox.copyExample('lantern');
    const url = await sandbox.serve(project, 'Explore', '-o', 'out');
    const page = await openRender(open, url);
    // Long enough never to end by itself.
    await field(page, 'Length').fill('40h');
    await field(page, 'Format').selectOption('opus');
    await buttonNamed(page, 'Render').dblclick();
    await field(page, 'Progress of Explore').waitFor();
    await objectNamed(page, 'Alarm').click();
    await field(page, 'Length').fill('');
    await buttonNamed(page, 'Render').click();
    await queued(page).getByText('waiting').waitFor();

    await page.reload();
    const other = await open(url, unheard);
    await openTab(other, 'Listen');
    await queued(other).getByText('waiting').waitFor();
    assert.equal(await queued(other).count(), 2);
    await field(other, 'Cancel Explore').click();
    await queued(page).getByText('Alarm.opus').waitFor();
    assert.match(await queued(page).last().textContent(), /cancelled, wrote nothing/);
    assert.deepEqual(Object.keys(filesIn(sandbox.path('out'))), ['Alarm.opus']);
    await other.close();

    // So many loops of Treasure take a twentieth of the time that those of Story would.
    await buttonNamed(page, 'Clear the list').click();
    await objectNamed(page, 'Treasure').click();
    await objectNamed(page, 'Story').click({ modifiers: ['Control'] });
    await field(page, 'Folder').fill('batch');
    await field(page, 'Loops').fill('100');
    await buttonNamed(page, 'Render 2 files').click();
    await queued(page).getByText('Treasure.opus').waitFor();
    await field(page, 'Cancel Treasure and 1 other').click();
    await queued(page).getByText('cancelled, wrote 1 file').waitFor();
    assert.deepEqual(Object.keys(filesIn(sandbox.path('batch'))), ['Treasure.opus']);
});

pageTest("a file of the user's is replaced only once they agree", async (sandbox, open) => {
    const project = sandbox.copyExample('lantern');
    const mine = readFileSync(sandbox.path(project, 'Originals/SFX/Treasure.wav'));
    const isMine = (name) => readFileSync(sandbox.path(name)).equals(mine);
    writeFileSync(sandbox.path('Alarm.wav'), mine);
    const page = await openRender(open, await sandbox.serve(project, 'Alarm'));
    assert.match(await render(page), /Alarm \(2\)\.wav/);

    await field(page, 'File name').fill('Alarm');
    const asked = page.waitForEvent('dialog').then((dialog) => dialog.dismiss());
    await buttonNamed(page, 'Render').click();
    await asked;
    assert.ok(isMine('Alarm.wav'));
    page.once('dialog', (dialog) => dialog.accept());
    await render(page);
    assert.ok(!isMine('Alarm.wav'));
    assert.equal(await queued(page).count(), 2);

    await field(page, 'Folder').fill(sandbox.path(project, 'Originals/SFX'));
    await field(page, 'File name').fill('Treasure');
    page.once('dialog', (dialog) => dialog.accept());
    assert.match(await render(page), /failed, wrote nothing/);
    assert.ok(isMine(`${project}/Originals/SFX/Treasure.wav`));

    await objectNamed(page, 'Story').click();
    await shown(page, 'Story');
    assert.equal(await field(page, 'File name').inputValue(), '');
});

pageTest('a double click acts once, and an editor may be in quotes', async (sandbox, open) => {
    const project = sandbox.copyExample('lantern');
    const editor = sandbox.path('my audacity');
    writeFileSync(editor, `#!/bin/sh\necho "$1" >> "${sandbox.path('opened')}"\n`, { mode: 0o755 });
    mkdirSync(sandbox.path('out/a/b'), { recursive: true });
    const page = await open(await sandbox.serve(project, 'Treasure', '-o', 'out'), unheard);
    await commandOn(page, /--open/);

    // The second click comes once the first has had its effect, as on a fast machine.
    const clickTwice = async (target, effect) => {
        await target.hover();
        await page.mouse.down();
        await page.mouse.up();
        await effect();
        await page.mouse.down({ clickCount: 2 });
        await page.mouse.up({ clickCount: 2 });
    };
    await field(page, 'Choose a folder').click();
    await clickTwice(buttonNamed(page, 'a'), () => buttonNamed(page, 'b').waitFor());
    await buttonNamed(page, 'Choose').click();
    await field(page, 'Application').fill(`"${editor}"`);
    await clickTwice(buttonNamed(page, 'Render'), () => queued(page).getByText(/wrote/).waitFor());

    await field(page, 'Open in').uncheck();
    await field(page, 'File name').fill('last');
    await render(page);
    assert.equal(await queued(page).count(), 2);
    assert.deepEqual(Object.keys(filesIn(sandbox.path('out'))), [
        'a/Treasure.labels.txt',
        'a/Treasure.wav',
        'a/last.wav',
    ]);
    await until(
        () => existsSync(sandbox.path('opened')) && readFileSync(sandbox.path('opened')).length,
    );
    assert.match(readFileSync(sandbox.path('opened'), 'utf8'), /^\/.*a\/Treasure\.wav\n$/);
});
