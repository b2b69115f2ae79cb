// What the program really sends must fit the types that the page is written against.

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';

import ts from 'typescript';

import { until } from './support/browser.js';
import { Sandbox } from './support/segue.js';

/** The compiler's complaints about each value as its type, which is "file#Name" under src. */
function complaints(sandbox, valuesByType) {
    const lines = Object.entries(valuesByType).map(([type, value], index) => {
        const [file, name] = type.split('#');
        const module = JSON.stringify(fileURLToPath(new URL(`../src/${file}`, import.meta.url)));
        // Through a function, so that keys which the page does not read are allowed.
        return `export const v${index} = fit<import(${module}).${name}>()(${JSON.stringify(value)});`;
    });
    const path = sandbox.path('replies.ts');
    writeFileSync(
        path,
        ['declare function fit<T>(): <U extends T>(value: U) => U;', ...lines].join('\n'),
    );
    const config = JSON.parse(readFileSync(new URL('../tsconfig.json', import.meta.url), 'utf8'));
    const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, '.');
    const program = ts.createProgram([path], { ...options, types: [] });
    return program
        .getSemanticDiagnostics(program.getSourceFile(path))
        .map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, '\n'));
}

test('the routes and the report fit the types of the page', async () => {
    const sandbox = new Sandbox();
    try {
        const project = sandbox.copyExample('lantern-faulty');
        const address = await sandbox.serve(project);
        const ask = async (route, body) => {
            const headers = { 'Content-Type': 'application/json' };
            const init = body ? { method: 'POST', headers, body: JSON.stringify(body) } : {};
            return (await fetch(new URL(`api/${route}`, address), init)).json();
        };
        const catalog = await ask('catalog');
        const [target] = catalog.objects.find(([, , name]) => name === 'Combat');
        const check = await ask('check', { targets: [target] });
        const [{ id: finding, example }] = check.findings;
        const cure = await ask('cure', { finding, id: example });
        sandbox.run('check', project, '--only', 'Combat', '--report', 'r.html');
        const html = readFileSync(sandbox.path('r.html'), 'utf8');
        const report = /id="data"[^>]*>([^<]*)</
            .exec(html)[1]
            .replace(/"flac":"[^"]*"/g, '"flac":""');
        const { take } = await ask('take', { target, script: { length: '5s' } });
        const order = {
            targets: [target],
            script: { length: '1s', cycles: [{ name: 'Gone', values: ['A'], every: '1s' }] },
        };
        await ask('renders', {
            ...order,
            onlyFor: [target],
            options: { loudness: true, markers: 'reaper' },
        });
        await until(async () => (await ask('renders'))[0].state === 'done');
        const replies = {
            'model/passage#Join[]': await ask('joins', { target, take }),
            'model/output#Description': await ask('command', { ...order, onlyFor: [target] }),
            'model/output#QueuedRender[]': await ask('renders'),
            'model/script#PickedChoices[]': await ask(`picks?target=${target}`),
            'model/catalog#Catalog': catalog,
            'model/check#Check': check,
            'app/checker#ServedCheck': check,
            'model/evidence#Stems': await ask(`stems?finding=${finding}`),
            'model/evidence#Curves': await ask(`loudness?take=${cure.take}`),
            'model/check#Seam[]': await ask(`matrix?id=${check.matrices[0].id}`),
            'model/passage#Passage': await ask('take', { target, script: { length: '20s' } }),
            'model/script#Script': await ask('script', { text: 'seed = 3' }),
            'model/diagnostic#Diagnostic': (await ask('nowhere')).error,
            'app/server_state#ServerState': await ask('state?seen=0'),
            'report/embedded#Report': JSON.parse(report),
        };
        await ask('open', { path: sandbox.path(project, 'Originals/SFX/Alarm.wav') });
        const loops = await ask('loop/find', { tempo: 120, bars: 1 });
        const [{ points }] = loops;
        Object.assign(replies, {
            'loop/points#Recording': await ask('loop/recording', {}),
            'loop/points#Candidate[]': loops,
            'loop/points#ExportPlan': await ask('loop/plan', { points }),
            'loop/export_form#Exported': await ask('loop/export', { points }),
        });
        assert.deepEqual(complaints(sandbox, replies), []);

        check.findings[0].severity = 'fatal';
        assert.match(complaints(sandbox, { 'model/check#Check': check }).join(), /fatal/);
    } finally {
        await sandbox.close();
    }
});
