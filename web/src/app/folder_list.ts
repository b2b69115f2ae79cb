import { actionButton, clipped, fill, h } from '../ui/dom';
import { baseName, compareNames } from '../ui/format';
import { icon } from '../ui/icons';
import { get, json } from './api';

interface Entry {
    name: string;
    path: string;
    isFolder: boolean;
}

interface Folder {
    path: string;
    parent: string;
    entries: Entry[];
}

/** Which files are listed beside the folders. */
export type PathKind = 'source' | 'log' | 'video' | 'folder';

const mostEntriesShown = 2000;

/** What is in one folder of the machine that the server runs on. */
export class FolderList {
    readonly element = h('section');
    private readonly heading = h('h3');
    private readonly entries = h('div', 'entries');
    private requests = 0;

    constructor(
        private readonly kind: PathKind,
        private readonly onPick: (entry: Entry) => void,
    ) {
        this.element.append(this.heading, this.entries);
    }

    /** An empty path is the home folder. It gives the full path. */
    async show(path: string): Promise<string> {
        const request = ++this.requests;
        const folder = await json<Folder>(get('folder', { path, kind: this.kind }));
        if (request === this.requests) {
            const sorted = folder.entries.sort(
                (a, b) => Number(b.isFolder) - Number(a.isFolder) || compareNames(a.name, b.name),
            );
            const up = { name: '..', path: folder.parent, isFolder: true };
            const shown = [up, ...sorted.slice(0, mostEntriesShown)];
            fill(this.heading, clipped(baseName(folder.path)));
            fill(this.entries, ...shown.map((entry) => this.entryButton(entry)));
            this.entries.scrollTop = 0;
        }
        return folder.path;
    }

    private entryButton(entry: Entry): HTMLElement {
        return actionButton(
            { class: 'entry', title: entry.path },
            () => this.onPick(entry),
            icon(entry.isFolder ? 'folder' : 'file'),
            clipped(entry.name),
        );
    }
}
