import type { Check } from '../model/check';
import type { Diagnostic } from '../model/diagnostic';
import { type Child, fill, h } from '../ui/dom';
import { baseName, counted, sentence } from '../ui/format';
import { diagnosticView } from '../ui/notices';
import { watch } from '../ui/value';
import type { FindingsBackend } from './backend';
import { loudnessTable, mostUneven } from './loudness_table';

const mostLines = 200;

function loudnessColumn({ loudness }: Check): HTMLElement {
    const rows = mostUneven(loudness, 120);
    const table = loudnessTable(rows, '');
    const rest = loudness.length - rows.length;
    if (rest > 0) {
        const text = `And ${rest.toLocaleString('en')} more, which are nearer to their siblings.`;
        table.append(h('p', 'dim', text));
    }
    return h('div', 'column', h('h2', {}, 'Loudness'), table);
}

/** The share of the seams that were judged, as a bar. */
export function coverageBar({ judged, notJudged, isPartial }: Check): HTMLElement {
    const share = isPartial ? 0 : (100 * judged) / Math.max(1, judged + notJudged);
    return h('div', 'coverage-bar', h('div', { style: `width:${share}%` }));
}

function section(title: string, lines: Child[]): Child {
    const rest = lines.length - mostLines;
    const more = rest > 0 && h('p', 'dim', `And ${rest.toLocaleString('en')} more.`);
    return (
        lines.length > 0 && h('section', {}, h('h3', {}, title), ...lines.slice(0, mostLines), more)
    );
}

/** A line for each feature, however many objects use it. */
function featureLines(notRendered: Diagnostic[]): HTMLElement[] {
    const mostNamed = 3;
    const users = new Map<string, Set<string>>();
    for (const { message, object } of notRendered) {
        users.set(message, (users.get(message) ?? new Set<string>()).add(baseName(object)));
    }
    return [...users].map(([message, objects]) => {
        const names = [...objects];
        const rest = names.length > mostNamed ? ` and ${names.length - mostNamed} more` : '';
        const where = h('span', 'dim', ` (${names.slice(0, mostNamed).join(', ')}${rest})`);
        return h('p', { title: names.join('\n') }, sentence(message), names.some(Boolean) && where);
    });
}

function headline({ judged, notJudged, isPartial }: Check): Child[] {
    const all = counted(judged + notJudged, 'seam');
    if (isPartial) {
        return [h('h2', {}, 'The check has not ended'), h('p', 'dim', 'More may yet be found.')];
    }
    const unheard = `${counted(notJudged, 'seam')} could not be judged, since their audio cannot play.`;
    return [
        h('h2', {}, `${judged.toLocaleString('en')} of ${all} judged`),
        h('p', 'dim', 'A seam is any place where one piece of audio joins another.'),
        notJudged > 0 && h('p', 'warning', unheard),
    ];
}

/** What the check heard, what it only sampled, and what it could not hear. */
export function coveragePanel(backend: FindingsBackend, ...footer: Child[]): HTMLElement {
    const element = h('section', { class: 'coverage', 'aria-label': 'Coverage' });
    const paragraphs = (texts: string[]): Child[] => texts.map((t) => h('p', {}, sentence(t)));
    const placeholder = backend.placeholder();
    watch([backend.check], () => {
        const check = backend.check.get();
        if (!check) {
            fill(element, placeholder);
            return;
        }
        const { notRendered, staleEntries = [], diagnostics = [] } = check;
        const heard = h(
            'div',
            'column',
            h('section', {}, ...headline(check)),
            section('Sampled, and not tried in every way', paragraphs(check.sampled)),
            section('Not rendered, and so not heard', featureLines(notRendered)),
            section('Not reached', paragraphs(check.unplayed)),
            section(
                'Messages',
                [...staleEntries, ...diagnostics].map((d) => diagnosticView(d)),
            ),
            ...footer,
        );
        fill(element, heard, check.loudness.length > 0 && loudnessColumn(check));
    });
    return element;
}
