import { readFileSync, writeFileSync } from 'node:fs';

import { readWav } from './wav.js';

export async function ask(address, route, body) {
    const headers = { 'Content-Type': 'application/json' };
    const init = { method: 'POST', headers, body: JSON.stringify(body) };
    return (await fetch(new URL(`api/${route}`, address), init)).json();
}

/** What the command line makes of a seam of the server's last check, and the frame that it is on. */
export async function renderOfSeam(sandbox, address, id) {
    const { command, marks, focus } = await ask(address, 'seam', { id });
    sandbox.runLine(`${command} --from 0s -t 1m --format f32 -o seam.wav`);
    return { stereo: readWav(readFileSync(sandbox.path('seam.wav'))).stereo, at: marks[focus].at };
}

/** The example, with no fades and with its switch container's rules leaving at this sync point. */
export function exampleThatCuts(sandbox, syncPoint) {
    const project = sandbox.copyExample('lantern');
    const file = sandbox.path(project, 'Interactive Music Hierarchy/Default Work Unit.wwu');
    const number = ['immediate', 'grid', 'bar', 'beat'].indexOf(syncPoint);
    const text = readFileSync(file, 'utf8')
        .replace(/(?<="EnableSourceFadeOut" Type="bool" Value=")True/g, 'False')
        .replace(/(?<="ExitSourceAt" Type="int16" Value=")2/g, String(number));
    writeFileSync(file, text);
    return project;
}
