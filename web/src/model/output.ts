import type { Diagnostic } from './diagnostic';
import type { Change } from './script';

/** Options of `segue render`, by name. The server skips an empty text. */
export type RenderOptions = Record<string, string | boolean | string[]>;

export interface GameLog {
    path: string;
    offset: string;
    /** For timecode, in the log or in a time stamp. */
    fps: string;
}

export const noLog: GameLog = { path: '', offset: '', fps: '' };

/** How files are written. An empty text is the default. */
export interface Output {
    /** By the key of the object, so that one object's render never lands on another's. */
    names: Record<string, string>;
    folder: string;
    type: string;
    format: string;
    rate: string;
    resample: string;
    looping: '' | 'intro' | 'pass';
    stems: string;
    /** NAME=A,B on each line. */
    groups: string;
    markers: string[];
    loudness: boolean;
    normalize: string;
    timestamp: string;
    video: string;
    opens: boolean;
}

export const usualOutput: Output = {
    names: {},
    folder: '',
    type: 'wav',
    format: '',
    rate: '',
    resample: '',
    looping: '',
    stems: '',
    groups: '',
    markers: [],
    loudness: false,
    normalize: '',
    timestamp: '',
    video: '',
    opens: true,
};

/** Whether this kind of file has a use for the setting. If not, it is greyed out and not sent. */
export function applies({ type, stems }: Output, setting: keyof Output): boolean {
    const isAudio = type !== 'rpp' && type !== 'video';
    const uses: Partial<Record<keyof Output, boolean>> = {
        format: type === 'wav' || type === 'flac',
        rate: type !== 'opus',
        resample: type !== 'rpp',
        looping: type !== 'video',
        stems: isAudio,
        groups: isAudio && stems !== '',
        markers: isAudio,
        loudness: type !== 'rpp',
        normalize: type !== 'rpp',
        timestamp: type === 'wav',
        video: type === 'video',
    };
    return uses[setting] ?? true;
}

/** With the default for each setting that does not apply. */
export function effective(output: Output): Output {
    const settings = Object.keys(usualOutput) as (keyof Output)[];
    const unused = settings.filter((setting) => !applies(output, setting));
    return { ...output, ...Object.fromEntries(unused.map((key) => [key, usualOutput[key]])) };
}

/** Those that change what is heard. */
export function playingOptions(log: GameLog, output: Output): RenderOptions {
    const ofLog = log.path === '' ? {} : { log: log.path, 'log-offset': log.offset, fps: log.fps };
    return { ...(ofLog as RenderOptions), resample: effective(output).resample };
}

export function renderOptions(log: GameLog, chosen: Output): RenderOptions {
    const output = effective(chosen);
    const { type, format, rate, stems, markers, loudness, normalize, timestamp, video } = output;
    return {
        ...playingOptions(log, chosen),
        ...{ format, rate, stems, markers, loudness, normalize, timestamp, video },
        ...(timestamp === '' ? {} : { fps: log.fps }),
        type: type === 'wav' || type === 'video' ? '' : type,
        loop: output.looping !== '',
        'no-intro': output.looping === 'pass',
        group: output.groups.split('\n'),
    };
}

/** A part of the script that is not used. */
export interface LeftOut extends Change {
    reason: Diagnostic;
}

/** What a render would do. */
export interface Description {
    command: string;
    /** As TOML. */
    script: string;
    title: string;
    usualFolder: string;
    /** A file that it would replace, and that Segue did not write. */
    replaces: string | null;
    leftOut: LeftOut[];
}

export interface WrittenFile {
    path: string;
    seconds: number;
    loopSeconds: number | null;
    lufs: number | null;
    truePeak: number | null;
    sidecars: string[];
}

export interface QueuedRender {
    id: number;
    title: string;
    command: string;
    state: 'waiting' | 'rendering' | 'done' | 'failed' | 'cancelled';
    /** Its name among the server's tasks. */
    task: string;
    files: WrittenFile[];
    diagnostics: Diagnostic[];
}

/** Each extension, with its name for people. */
export const audioTypes: [string, string][] = [
    ['wav', 'WAV'],
    ['flac', 'FLAC'],
    ['ogg', 'Ogg Vorbis'],
    ['opus', 'Opus'],
    ['mp3', 'MP3'],
];
