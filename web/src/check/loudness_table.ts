import type { LoudnessRow } from '../model/check';
import { clippedInside, h } from '../ui/dom';
import { baseName } from '../ui/format';

/** In dB: a bar for this much fills its half of the column. */
const widestDifference = 12;

function signed(decibels: number): string {
    const text = Math.abs(decibels).toFixed(1);
    return text === '0.0' ? text : (decibels < 0 ? '−' : '+') + text;
}

/** A track's finding belongs to its segment's row. */
function isAbout(row: LoudnessRow, object: string): boolean {
    return row.object === object || row.object === object.replace(/\\[^\\]*$/, '');
}

/** The rows of the object and of its siblings. */
export function rowsBeside(rows: LoudnessRow[], object: string): LoudnessRow[] {
    const own = rows.find((row) => row.object === object) ?? rows.find((r) => isAbout(r, object));
    return rows.filter((row) => row.parent === (own?.parent ?? object));
}

/** Whole containers, the most uneven first, until there are about `most` rows. */
export function mostUneven(rows: LoudnessRow[], most: number): LoudnessRow[] {
    const families = new Map<string, LoudnessRow[]>();
    for (const row of rows) {
        const family = families.get(row.parent) ?? [];
        family.push(row);
        families.set(row.parent, family);
    }
    const spread = (family: LoudnessRow[]): number =>
        Math.max(...family.map((row) => Math.abs(row.fromSiblings ?? 0)));
    return [...families.values()]
        .sort((a, b) => spread(b) - spread(a))
        .reduce((kept, family) => (kept.length < most ? [...kept, ...family] : kept), []);
}

function rowView(row: LoudnessRow, object: string): HTMLElement {
    const off = row.fromSiblings ?? 0;
    const width = 50 * Math.min(1, Math.abs(off) / widestDifference);
    const bar = h('div', { style: `left:${off < 0 ? 50 - width : 50}%;width:${width}%` });
    return h(
        'tr',
        { 'aria-current': isAbout(row, object) },
        h('td', {}, clippedInside(baseName(row.object))),
        h('td', {}, signed(row.lufs)),
        h('td', {}, signed(row.volume)),
        h('td', {}, row.fromSiblings === null ? '' : signed(off)),
        h('td', 'difference', bar),
    );
}

/** By container. The row of `object` stands out. */
export function loudnessTable(rows: LoudnessRow[], object: string): HTMLElement {
    const titles = [
        ['', ''],
        ['LUFS', 'Between its cues, ahead of the bus effects'],
        ['Volume', 'Its slider, in dB'],
        ['To the rest', 'From the median of its siblings, in dB'],
        ['', ''],
    ].map(([text, title]) => h('th', { title }, text));
    const table = h(
        'table',
        { class: 'loudness', 'aria-label': 'Loudness' },
        h('tr', {}, ...titles),
    );
    rows.forEach((row, index) => {
        if (row.parent !== rows[index - 1]?.parent) {
            const name = h('th', { colspan: 5, title: row.parent }, baseName(row.parent));
            table.append(h('tr', 'parent', name));
        }
        table.append(rowView(row, object));
    });
    return h('div', 'scrolls', table);
}
