// A REAPER project, read by a parser that is not ours and mixed as its items say, is the render.

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';

import rppp from 'rppp';

import { Sandbox } from './support/segue.js';

const rate = 48000;
const all = (chunk, token) => chunk.contents.filter((each) => each.token === token);
const values = (chunk, token) => all(chunk, token)[0].params;

function envelopeAt(points, seconds) {
    const next = points.findIndex(([at]) => at > seconds);
    if (next <= 0) {
        return points.at(next)?.[1] ?? 1;
    }
    const [[from, first], [to, last]] = points.slice(next - 1);
    return first + ((last - first) * (seconds - from)) / (to - from);
}

/** Adds the left channel of an item. `read` gives a file's stereo samples. */
function addItem(mix, item, read) {
    const [position, length, offset, gain] = ['POSITION', 'LENGTH', 'SOFFS', 'VOLPAN'].map(
        (token) => values(item, token)[0],
    );
    const [fadeIn, fadeOut] = ['FADEIN', 'FADEOUT'].map((token) => values(item, token)[1]);
    const points = all(item, 'VOLENV').flatMap((envelope) =>
        all(envelope, 'PT').map((point) => point.params),
    );
    const samples = read(values(all(item, 'SOURCE')[0], 'FILE')[0]);
    assert.equal(values(item, 'PLAYRATE')[0], 1);
    for (let frame = 0; frame < Math.round(length * rate); frame++) {
        const at = frame / rate;
        const fade = Math.min(
            1,
            fadeIn > 0 ? at / fadeIn : 1,
            fadeOut > 0 ? (length - at) / fadeOut : 1,
        );
        mix[Math.round(position * rate) + frame] +=
            gain *
            fade *
            envelopeAt(points, at) *
            (samples[2 * (Math.round(offset * rate) + frame)] ?? 0);
    }
}

function compare(sandbox, words) {
    sandbox.run('render', ...words, '-o', 'out.rpp');
    const project = rppp.parse(readFileSync(sandbox.path('out.rpp'), 'utf8'));
    const render = sandbox.render(...words);
    const files = new Map();
    const read = (file) => {
        if (!files.has(file)) {
            files.set(file, sandbox.render(file, '--loops', '1').stereo);
        }
        return files.get(file);
    };
    const mix = new Float32Array(render.stereo.length / 2);
    all(project, 'TRACK')
        .flatMap((track) => all(track, 'ITEM'))
        .forEach((item) => addItem(mix, item, read));
    const peakOf = (value) =>
        mix.reduce((peak, sample, at) => Math.max(peak, Math.abs(value(sample, at))), 0);
    const error = peakOf((sample, at) => sample - render.stereo[2 * at]);
    assert.ok(error < 0.01 * peakOf((sample) => sample), `off by ${error}`);
    assert.deepEqual(
        all(project, 'MARKER').map(({ params }) => ({
            at: Math.round(params[1] * rate),
            label: params[2],
        })),
        render.markers,
    );
    return project;
}

test('its items add up to the render, with tempo and markers', async (t) => {
    const sandbox = new Sandbox();
    t.after(() => sandbox.close());
    const project = compare(sandbox, [
        sandbox.copyExample('lantern'),
        'Music',
        '--cycle',
        'Gameplay=Story,Explore,Combat',
        '--every',
        '9s',
        '--from',
        '2s',
        '-t',
        '40s',
        '--fade-out',
        '3s',
    ]);
    assert.ok(all(project, 'TRACK').length > 3);
    assert.ok(
        new Set(all(all(project, 'TEMPOENVEX')[0], 'PT').map(({ params }) => params[1])).size > 1,
    );
});

test('a loop has an item for each pass, and any name stays one name', async (t) => {
    const sandbox = new Sandbox();
    t.after(() => sandbox.close());
    sandbox.run('render', sandbox.copyExample('lantern'), 'Story', '-t', '3s', '-o', 'a bed.wav');
    writeFileSync(
        sandbox.path('s.toml'),
        `[layers.'the "bed" >']\nfile = 'a bed.wav'\nloop = true\nloop_start = '1s'\nvolume = 0.5\nfade_in = 1\n`,
    );
    const [track] = all(compare(sandbox, ['s.toml', '-t', '8s']), 'TRACK');
    assert.deepEqual(values(track, 'NAME'), ['the "bed" >']);
    assert.equal(all(track, 'ITEM').length, 4);
});

test('a finding is there before and after its cure, and an edited project is kept', async (t) => {
    const sandbox = new Sandbox();
    t.after(() => sandbox.close());
    const source = sandbox.copyExample('lantern-faulty');
    const [{ id }] = JSON.parse(sandbox.run('check', source, '--json')).ranked;
    sandbox.run('hear', source, id, '-o', 'out.rpp');
    const text = readFileSync(sandbox.path('out.rpp'), 'utf8');
    const labels = all(rppp.parse(text), 'MARKER').map(({ params }) => params[2]);
    assert.equal(labels.filter((label) => label.includes('the cure')).length, 2);

    writeFileSync(sandbox.path('out.rpp'), `${text}\n`);
    assert.throws(() => sandbox.run('hear', source, id, '-o', 'out.rpp'), /is not replaced/);
});
