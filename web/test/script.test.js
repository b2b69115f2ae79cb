// The script does what it seems to, or the page says why not.

import assert from 'node:assert/strict';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';

import {
    caption,
    objectNamed,
    openTab,
    pageTest,
    rowsOf,
    shortenMargin,
    shown,
    until,
} from './support/browser.js';
import { assertHeard, findIn, listen } from './support/ear.js';
import {
    buttonNamed,
    commandOn,
    editFile,
    field,
    openRender,
    renderFloats,
    unheard,
} from './support/render.js';

const second = 48000;
const musicUnit = 'Interactive Music Hierarchy/Default Work Unit.wwu';

function remarks(page) {
    return field(page, 'Remarks on the script');
}

/** Music then plays Story, whatever Gameplay is, unless Chapter is Field. */
function addChapters(sandbox, project) {
    const [chapter, title, open] = ['Chapter', 'Title', 'Field'].map(
        (name, index) => `Name="${name}" ID="{00000000-0000-4000-8000-00000000000${index + 1}}"`,
    );
    const values = `<ChildrenList><Switch ${title}/><Switch ${open}/></ChildrenList>`;
    editFile(sandbox.path(project, 'Switches/Default Work Unit.wwu'), (text) =>
        text.replace('<SwitchGroup', `<SwitchGroup ${chapter}>${values}</SwitchGroup>$&`),
    );
    // The argument and the first path, which is the wildcard's, name the group itself.
    let lists = 0;
    editFile(sandbox.path(project, musicUnit), (text) =>
        text.replace(
            /<ObjectList Name="(Arguments|EntryPath)">/g,
            (list) => `${list}<Reference><ObjectRef ${lists++ < 2 ? chapter : open}/></Reference>`,
        ),
    );
}

pageTest(
    'a switch alternates, with the group that it depends on set for it',
    async (sandbox, open) => {
        const project = sandbox.copyExample('lantern');
        addChapters(sandbox, project);
        const page = await openRender(open, await sandbox.serve(project, 'Music', '-t', '40s'), {});
        await shortenMargin(page);
        await buttonNamed(page, 'Switch every 15 s').click();
        await field(page, 'Group of cycle 1').selectOption('Gameplay');
        await field(page, 'Chapter').getByText('Field (auto)').waitFor({ state: 'attached' });

        const cycle = ['--cycle', 'Gameplay=Story,Explore', '--every', '15s', '-t', '40s'];
        const reference = sandbox.render(project, 'Music', '--set', 'Chapter=Field', ...cycle);
        const transitions = reference.markers.filter(({ label }) => label.startsWith('Transition'));
        assert.equal(transitions.length, 2);
        const row = rowsOf(page, 'Markers').filter({ hasText: 'Transition' }).first();
        const { at } = transitions[0];
        assertHeard(
            await listen(page, () => row.click()),
            reference.stereo,
            at - second,
            at + second,
        );
        assert.deepEqual(await renderFloats(sandbox, page), reference);

        await field(page, 'Chapter').selectOption('Title');
        await remarks(page)
            .getByText(/same for these values of Gameplay.*Chapter=Field/)
            .waitFor();

        await buttonNamed(page, 'Switch every 15 s').click();
        const offered = await field(page, 'Group of cycle 2').locator('option').allTextContents();
        assert.deepEqual(offered, ['Chapter']);
        assert.ok(await buttonNamed(page, 'Switch every 15 s').isDisabled());
    },
);

pageTest('a cycle for another object leaves no mark, and comes back', async (sandbox, open) => {
    const project = sandbox.copyExample('lantern');
    const cycle = ['--cycle', 'Gameplay=Story,Combat', '--every', '5s'];
    const page = await openRender(open, await sandbox.serve(project, 'Music', ...cycle));
    const switches = rowsOf(page, 'Markers').filter({ hasText: 'Switch' });
    await switches.first().waitFor();
    await objectNamed(page, 'Story').click();
    await shown(page, /^Story/);
    await remarks(page).getByText('Gameplay: does not drive what is selected').waitFor();
    assert.equal(await switches.count(), 0);
    assert.deepEqual(await renderFloats(sandbox, page), sandbox.render(project, 'Story'));
    await objectNamed(page, 'Music').last().click();
    await switches.first().waitFor();
});

pageTest(
    'a length stays with its source, and says when it hides the seams',
    async (sandbox, open) => {
        const [first, other] = [
            sandbox.copyExample('lantern'),
            sandbox.copyExample('lantern', 'other'),
        ];
        mkdirSync(sandbox.path('.config'));
        writeFileSync(sandbox.path('.config/settings.toml'), 'version = 1\nlength = "3s"\n');
        const url = await sandbox.serve(first, 'Story');
        const page = await openRender(open, url);
        await shown(page, /^Story2 seams/);
        const lengthForWwise = async () =>
            (await (await fetch(new URL('api/preferences', url))).json()).length;
        assert.equal(await lengthForWwise(), '3s');
        await field(page, 'Length').fill('4s');
        await page.keyboard.press('Enter');
        await remarks(page).getByText('No seam falls within this length').waitFor();

        const later = await openRender(open, await sandbox.serve(other, 'Story'));
        await shown(later, /^Story2 seams/);
        assert.deepEqual(await renderFloats(sandbox, later), sandbox.render(other, 'Story'));
        await until(async () => (await lengthForWwise()) === '');
        await buttonNamed(page, 'Play it whole').click();
        await shown(page, /^Story2 seams/);
    },
);

pageTest('silence is put down to its real cause', async (sandbox, open) => {
    const project = sandbox.copyExample('lantern');
    rmSync(sandbox.path(project, 'Originals/SFX/Combat-A-Band.wav'));
    writeFileSync(sandbox.path(project, 'Originals/SFX/Treasure.wav'), 'not audio at all');
    const quiet =
        '<PropertyList><Property Name="Volume" Type="Real64" Value="-200"/></PropertyList>';
    editFile(sandbox.path(project, musicUnit), (text) =>
        text
            .replace(/<MusicTrack Name="(Combat-A-Drums|Explore-A)"[^>]*>/g, `$&${quiet}`)
            .replace(
                /<AudioFileSource (Name="Alarm"[^>]*)>.*?<\/AudioFileSource>/s,
                '<SourcePlugin $1 PluginName="SoundSeed Air Wind" CompanyID="0" PluginID="119" PluginType="2"/>',
            ),
    );
    const page = await open(await sandbox.serve(project, 'Story'), unheard);
    await page.evaluate(() => {
        const { fillText } = CanvasRenderingContext2D.prototype;
        CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
            window.silence = text.startsWith('Silent') ? text : window.silence;
            fillText.call(this, text, ...rest);
        };
    });
    for (const [name, reason, count] of [
        ['Combat-A', 'Combat-A-Band.wav is missing', /1 missing file$/],
        ['Alarm', 'Alarm is not rendered', /1 source not rendered$/],
        ['Treasure', 'Treasure.wav is unreadable', /1 unreadable file$/],
        ['Explore-A', 'a volume, a state or a game parameter turns it all the way down', /next$/],
    ]) {
        await page.locator('.tree > input').fill(name);
        await objectNamed(page, name).click();
        await page.waitForFunction((text) => window.silence === text, `Silent: ${reason}`);
        assert.match(await caption(page).textContent(), count);
        assert.ok(sandbox.render(project, name).stereo.every((sample) => sample === 0));
    }
});

pageTest('parameters whose names end differently are told apart', async (sandbox, open) => {
    const storm = sandbox.copyExample('storm');
    const names = ['Master', 'Music', 'Ambience_Outside_The_House'].map(
        (n) => `MenuSlider_${n}_Volume`,
    );
    const layers = names.map(
        (name, i) =>
            `[layers.l${i}]\nfile = "wind.wav"\nfollow = { parameter = "${name}", at = [0, 100], volume = [${i / 10}, 0.3] }`,
    );
    const scene = `${storm}/sliders.toml`;
    writeFileSync(sandbox.path(scene), layers.join('\n'));
    const page = await openRender(open, await sandbox.serve(scene, '-t', '1s'));
    for (const name of names) {
        const label = page.locator('.fields').getByText(name, { exact: true });
        const [text, box] = await label.evaluate((element) => {
            const range = document.createRange();
            range.selectNodeContents(element);
            return [range, element].map((part) => part.getBoundingClientRect().width);
        });
        assert.ok(text <= box + 0.5, `${name} is cut`);
    }
    await field(page, names[1]).fill('80');
    const expected = sandbox.render(scene, '-t', '1s', '--set', `${names[1]}=80`);
    assert.deepEqual(await renderFloats(sandbox, page), expected);
});

pageTest('a scene plays on after a layer with a moved fader is renamed', async (sandbox, open) => {
    const scene = `${sandbox.copyExample('storm')}/storm.toml`;
    const page = await openRender(open, await sandbox.serve(scene, '-t', '1s'), {});
    await openTab(page, 'Layers');
    await field(page, 'Volume of wind').fill('-12');
    await field(page, 'Volume of rain').fill('6');
    editFile(sandbox.path(scene), (text) => text.replace('layers.wind', 'layers.gale'));
    await field(page, 'Volume of gale').waitFor();
    await openTab(page, 'Messages');
    await rowsOf(page, 'Messages')
        .getByText(/no layer "wind"/)
        .waitFor();
    await shown(page, 'storm');

    const expected = sandbox.render(scene, '-t', '1s', '--set', 'volume:rain=6');
    const play = () => page.getByLabel('Play or stop').click();
    assertHeard(await listen(page, play, play), expected.stereo, 0, second);
    await openTab(page, 'Render');
    assert.deepEqual(await renderFloats(sandbox, page), expected);
    await buttonNamed(remarks(page), 'Remove').click();
    await remarks(page)
        .getByText(/no layer/)
        .waitFor({ state: 'detached' });
});

pageTest(
    'a mute and a fader that move while it plays are rendered as heard',
    async (sandbox, open) => {
        const scene = `${sandbox.copyExample('storm')}/storm.toml`;
        const page = await openRender(open, await sandbox.serve(scene), {});
        await openTab(page, 'Layers');
        await shown(page, 'storm');
        const now = async () => {
            const [, minutes, seconds] = /^(\d+):([\d.]+)/.exec(
                await page.getByRole('timer').textContent(),
            );
            return 60 * minutes + Number(seconds);
        };
        const playOn = async (seconds) => {
            const from = await now();
            await until(async () => (await now()) > from + seconds);
            return Math.round(from * second);
        };
        let [before, after, level] = [0, 0, -12];
        const perform = async () => {
            await page.getByLabel('Play or stop').click();
            before = await playOn(1);
            await field(page, 'Mute music').click();
            const planned = page.waitForResponse(
                (reply) =>
                    reply.url().endsWith('api/take') &&
                    reply.request().postData().includes(`"${level}"`),
            );
            await field(page, 'Volume of wind').fill(String(--level));
            await (await planned).finished();
            await shown(page, 'storm');
            after = await playOn(1.5);
            await page.getByLabel('Play or stop').click();
        };
        const heard = await listen(page, perform, perform);

        await openTab(page, 'Render');
        await field(page, 'Length').fill(`${Math.ceil(after / second) + 2}s`);
        await commandOn(page, /--ramp [\d.]+s 0.02s mute:music=on/);
        const { stereo } = await renderFloats(sandbox, page);
        for (const from of [before + second / 4, after + second]) {
            assert.notEqual(
                findIn(heard, stereo, from, from + second / 4),
                null,
                `at frame ${from}`,
            );
        }
        const plain = sandbox.render(scene, '-t', `${Math.ceil(after / second) + 2}s`).stereo;
        assert.equal(findIn(heard, plain, after + second, after + second + 1000), null);

        await openTab(page, 'Layers');
        await field(page, 'Forget the moves of wind').click();
        await openTab(page, 'Render');
        await commandOn(page, new RegExp(`--set volume:wind=${level}`));
    },
);
