// Runs the real program in a folder of its own.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

import { readWav } from './wav.js';

const build = resolve(
    process.env.SEGUE_BUILD ?? fileURLToPath(new URL('../../../build', import.meta.url)),
);
const program = join(build, 'segue');

export class Sandbox {
    folder = mkdtempSync(join(tmpdir(), 'segue-page-'));
    options = {
        cwd: this.folder,
        env: {
            ...process.env,
            SEGUE_CONFIG_DIR: this.path('.config'),
            SEGUE_CACHE_DIR: this.path('.cache'),
        },
    };
    servers = [];

    path(...parts) {
        return join(this.folder, ...parts);
    }

    copyExample(name, as = name) {
        cpSync(join(build, 'examples', name), this.path(as), {
            recursive: true,
            dereference: true,
        });
        return as;
    }

    /** Returns what it printed. Exit status 1 only means that a check found something. */
    run(...words) {
        const done = spawnSync(program, words, {
            ...this.options,
            encoding: 'utf8',
            maxBuffer: 2 ** 28,
        });
        if (done.status !== 0 && done.status !== 1) {
            throw new Error(`segue ${words.join(' ')}: ${done.stderr}`);
        }
        return done.stdout;
    }

    /** Runs a command line as the page shows it. */
    runLine(line) {
        const env = { ...this.options.env, PATH: `${build}:${process.env.PATH}` };
        const done = spawnSync(line, { ...this.options, env, shell: true, encoding: 'utf8' });
        if (done.status !== 0) {
            throw new Error(`${line}: ${done.stderr}`);
        }
    }

    /** What the command line makes of it, which is what the page must play. */
    render(...words) {
        this.run('render', ...words, '--format', 'f32', '-o', 'reference.wav');
        return readWav(readFileSync(this.path('reference.wav')));
    }

    /** Starts `segue ui` and returns its address. */
    async serve(...words) {
        const server = spawn(program, ['ui', '--no-open', ...words], this.options);
        const entry = { server, errors: '', exit: once(server, 'close') };
        server.stderr.on('data', (text) => (entry.errors += text));
        this.servers.push(entry);
        for await (const line of createInterface(server.stdout)) {
            server.stdout.resume();
            return line;
        }
        await entry.exit;
        throw new Error(`segue ui ended: ${entry.errors}`);
    }

    /** Throws unless every server ends cleanly, which is where a sanitizer would object. */
    async stopServers() {
        for (const entry of this.servers.splice(0)) {
            entry.server.kill('SIGINT');
            const [status] = await entry.exit;
            if (status !== 0) {
                throw new Error(`segue ui ended with ${status}: ${entry.errors}`);
            }
        }
    }

    async close() {
        await this.stopServers().finally(() => rmSync(this.folder, { recursive: true }));
    }
}
