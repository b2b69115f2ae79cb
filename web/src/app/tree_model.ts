import type { Catalog, ObjectType } from '../model/catalog';
import { wordsOf } from '../ui/filter';
import { compareNames } from '../ui/format';

export interface TreeNode {
    key: string;
    name: string;
    type: ObjectType | 'section';
    parent?: TreeNode;
    children: TreeNode[];
}

export interface TreeRow {
    node: TreeNode;
    depth: number;
}

const musicTypes = ['switch', 'playlist', 'segment'];
/** Search results come in this order. */
const typeOrder = [...musicTypes, 'event'].reverse();

export function isPlayable(node: TreeNode): boolean {
    return node.type !== 'section' && node.type !== 'actor-mixer';
}

function rankOf(node: TreeNode): number {
    return typeOrder.indexOf(node.type);
}

function byTypeAndName(a: TreeNode, b: TreeNode): number {
    return rankOf(b) - rankOf(a) || compareNames(a.name, b.name);
}

/** The objects of a source under Music, Events and Sounds. */
export class TreeModel {
    readonly sections: TreeNode[];
    readonly nodes = new Map<string, TreeNode>();
    /** All that can be played, in the order of search results, with names in lower case. */
    private searchable?: (TreeRow & { name: string })[];

    constructor(catalog: Catalog) {
        const section = (name: string): TreeNode => ({
            key: name,
            name,
            type: 'section',
            children: [],
        });
        const [music, events, sounds] = [section('Music'), section('Events'), section('Sounds')];
        for (const [key, type, name] of catalog.objects) {
            this.nodes.set(key, { key, name, type, children: [] });
        }
        for (const [key, type, , parentKey] of catalog.objects) {
            const node = this.nodes.get(key);
            const top = type === 'event' ? events : musicTypes.includes(type) ? music : sounds;
            if (node) {
                node.parent = this.nodes.get(parentKey) ?? top;
                node.parent.children.push(node);
            }
        }
        this.sections = [music, events, sounds].filter((top) => top.children.length > 0);
        for (const node of [...this.sections, ...this.nodes.values()]) {
            node.children.sort(byTypeAndName);
        }
    }

    /** Opens whole levels of each section, for as long as they take few rows. */
    keysOpenAtFirst(): Set<string> {
        const open = new Set<string>();
        for (const section of this.sections) {
            let level = [section];
            for (let rows = 0; level.length > 0;) {
                const next = level.flatMap((node) => node.children);
                rows += next.length;
                const isNeeded = level[0] === this.sections[0];
                if (!isNeeded && rows > (section === this.sections[0] ? 24 : 16)) {
                    break;
                }
                level.forEach((node) => open.add(node.key));
                level = next;
            }
        }
        return open;
    }

    rows(open: Pick<Set<string>, 'has'>): TreeRow[] {
        const rows: TreeRow[] = [];
        const add = (node: TreeNode, depth: number): void => {
            rows.push({ node, depth });
            if (open.has(node.key)) {
                node.children.forEach((child) => add(child, depth + 1));
            }
        };
        this.sections.forEach((section) => add(section, 0));
        return rows;
    }

    /** What has every word in its name or as its type. An exact name comes first. */
    search(text: string): TreeRow[] {
        const wanted = text.toLowerCase().trim();
        const words = wordsOf(text);
        this.searchable ??= this.rows({ has: () => true })
            .filter(({ node }) => isPlayable(node))
            .map(({ node }) => ({ node, depth: 0, name: node.name.toLowerCase() }))
            .sort((a, b) => rankOf(b.node) - rankOf(a.node));
        const found = this.searchable.filter(({ node, name }) =>
            words.every((word) => node.type === word || name.includes(word)),
        );
        const exact = found.filter(({ name }) => name === wanted);
        return exact.concat(found.filter(({ name }) => name !== wanted));
    }
}
