import { fill, h } from '../ui/dom';
import { counted, sentence } from '../ui/format';
import { diagnosticView } from '../ui/notices';
import { watch } from '../ui/value';
import type { CheckBackend } from './backend';

/** What the check did not exhaust, and what it could not hear. */
export function coveragePanel(backend: CheckBackend): HTMLElement {
    const element = h('div');
    watch([backend.check], () => {
        const check = backend.check.get();
        if (!check) {
            fill(element, backend.placeholder());
            return;
        }
        const unjudged =
            check.notJudged > 0 ? `, and ${check.notJudged} not, for missing media` : '';
        const lines = h(
            'div',
            'coverage',
            h('h2', {}, `${counted(check.judged, 'seam')} judged${unjudged}`),
        );
        check.sampled.forEach((text) => lines.append(h('p', {}, sentence(text))));
        check.notRendered.forEach((feature) => lines.append(diagnosticView(feature)));
        check.staleEntries?.forEach((entry) => lines.append(diagnosticView(entry)));
        fill(element, lines);
    });
    return element;
}
