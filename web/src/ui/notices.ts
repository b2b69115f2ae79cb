import { type Diagnostic, diagnosticOf } from '../model/diagnostic';
import { type Child, h } from './dom';
import { baseName, sentence } from './format';
import { icon } from './icons';

export function placeOf({ file, line }: Diagnostic): string {
    return baseName(file) + (line > 0 ? `:${line}` : '');
}

/** "Music.wwu:12: Theme: the message; the cure". */
export function describe(diagnostic: Diagnostic): string {
    const { object, message, cure } = diagnostic;
    const where = [placeOf(diagnostic), baseName(object)].filter(Boolean);
    const what = cure ? `${message}; ${cure}` : message;
    return where.length > 0 ? [...where, what].join(': ') : sentence(what);
}

/** Objects that share a name would give the same line many times. */
export function distinct(diagnostics: Diagnostic[]): Diagnostic[] {
    return [...new Map(diagnostics.map((one) => [describe(one), one])).values()];
}

export function diagnosticView(diagnostic: Diagnostic, ...actions: Child[]): HTMLElement {
    const title = [diagnostic.file, diagnostic.object].filter(Boolean).join('\n');
    return h(
        'div',
        { class: `diagnostic ${diagnostic.severity}`, title },
        icon(diagnostic.severity),
        h('span', 'grow', describe(diagnostic)),
        ...actions,
    );
}

const shelf = h('div', { class: 'notices', role: 'status' });

/** Shows it in a corner for a while, in place of the last one. */
export function notify(diagnostic: Diagnostic): void {
    const view = diagnosticView(diagnostic);
    view.addEventListener('click', () => view.remove());
    shelf.replaceChildren(view);
    document.body.append(shelf);
    setTimeout(() => view.remove(), diagnostic.severity === 'note' ? 5000 : 12000);
}

/** For work that nothing waits for: its failure becomes a notice. */
export function attempt(work: Promise<unknown>): void {
    work.catch((thrown: unknown) => notify(diagnosticOf(thrown)));
}
