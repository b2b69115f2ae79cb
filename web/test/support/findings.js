import { readFileSync, writeFileSync } from 'node:fs';

import { caption, rowsOf } from './browser.js';
import { assertHeard, findIn } from './ear.js';
import { readWav } from './wav.js';

const second = 48000;
export const workUnit = 'Interactive Music Hierarchy/Default Work Unit.wwu';

/** Two of the faulty example's faults. */
export const quietSegment = /Explore-C is .* quieter/;
export const lateCue = /exit cue of Combat-B/;

export function findingWith(page, text) {
    return rowsOf(page, 'Findings').filter({ hasText: text });
}

export function card(page) {
    return page.getByRole('region', { name: 'Finding', exact: true });
}

/** Until a check of the source as it is now has ended. */
export async function checked(page) {
    await page.getByRole('group', { name: 'Result of the check' }).waitFor({ state: 'attached' });
    await page.locator('.standing .tag').first().waitFor({ state: 'detached' });
}

export function editWorkUnit(sandbox, project, from, to) {
    const file = sandbox.path(project, workUnit);
    writeFileSync(file, readFileSync(file, 'utf8').replace(from, to));
}

/** Runs the command line of the seam on show, from frame 0, and finds the seam by its caption. */
export async function renderSeam(sandbox, page) {
    const line = await page.locator('.caption code').first().textContent();
    sandbox.runLine(`${line} --from 0s -t 1m --format f32 -o seam.wav`);
    const [minutes, seconds] = (await caption(page).locator('.time').textContent()).split(':');
    const { stereo, markers } = readWav(readFileSync(sandbox.path('seam.wav')));
    const near = (minutes * 60 + Number(seconds)) * second;
    return { stereo, at: markers.find(({ at }) => Math.abs(at - near) < second / 1000).at };
}

export function assertHeardSeam(heard, { stereo, at }, tolerance) {
    assertHeard(heard, stereo, at - second, at + second, tolerance);
}

/** Whether it has a short piece of the seam's audio, from this many seconds past the seam. */
export function hasPiece(heard, { stereo, at }, seconds, tolerance) {
    const from = at + seconds * second;
    return findIn(heard, stereo, from, from + 4800, tolerance) !== null;
}
