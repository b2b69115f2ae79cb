import type { Check } from '../model/check';
import type { Diagnostic } from '../model/diagnostic';
import { button, clipped, emptyState, fill, h } from '../ui/dom';
import { Filter } from '../ui/filter';
import { withShortPaths } from '../ui/format';
import { icon } from '../ui/icons';
import { List } from '../ui/list';
import { attempt, describe, diagnosticView, distinct } from '../ui/notices';
import type { Tab } from '../ui/tabs';
import { Value, watch } from '../ui/value';
import type { Deck } from '../viewer/deck';
import { post, unreachable } from './api';
import { isConnected, serverState } from './server_state';
import type { Parts } from './source_follower';
import type { TakeLoader } from './take_loader';

/** All that a check could not hear, with a line for each file. */
function unheardIn({ findings, notRendered, diagnostics = [] }: Check): Diagnostic[] {
    const unheard = findings.filter(({ kind }) =>
        /^(missing-|not-rendered|lfs-)|-media$/.test(kind),
    );
    const lines = unheard.flatMap((finding): Diagnostic[] => [
        finding,
        ...finding.details.map((line) => ({
            ...finding,
            message: withShortPaths(line),
            file: '',
            object: '',
            cure: '',
        })),
    ]);
    return [...lines, ...notRendered, ...diagnostics];
}

/** What is missing or not rendered: in the take on show, in the last check, and in the source. */
export function messagesTab({ choices, checker }: Parts, deck: Deck): Tab {
    const list = new List<Diagnostic>({
        label: 'Messages',
        rowHeight: 24,
        keyOf: describe,
        render: (message) => [
            h('span', `tag severity ${message.severity}`, icon(message.severity), message.severity),
            clipped(describe(message)),
        ],
        onPick: () => undefined,
    });
    const filter = new Filter('Filter the messages', list, (m) => [m.severity, describe(m)]);
    const column = h('section', 'column grow', filter.element, list.element);
    const none = emptyState('No messages', 'Missing media and unrendered features are named here.');
    const count = new Value(0);
    watch([choices.catalog, deck.take, checker.check], () => {
        const ofTake = deck.take.get()?.passage.diagnostics ?? [];
        const check = checker.check.get();
        const all = [
            ...ofTake,
            ...(check ? unheardIn(check) : []),
            ...choices.catalog.get().diagnostics,
        ];
        const messages = distinct(all);
        filter.setItems(messages);
        column.hidden = messages.length === 0;
        none.hidden = messages.length > 0;
        count.set(messages.length);
    });
    return { name: 'Messages', panel: h('div', {}, column, none), count };
}

/** Why what is on show is not what the files, or the form, now say. */
export function banner(loader: TakeLoader): HTMLElement {
    const element = h('div', { class: 'banner', role: 'alert' });
    const readAnyway = button({}, () => attempt(post('reread')), 'Read it anyway');
    let shown = '';
    watch([isConnected, serverState, loader.problem], () => {
        const halfSaved = serverState.get()?.source?.problem;
        const problems = [isConnected.get() ? loader.problem.get() : unreachable, halfSaved];
        if (JSON.stringify(problems) !== shown) {
            shown = JSON.stringify(problems);
            const cure = 'the last good version stays until the next save';
            fill(
                element,
                problems[0] && diagnosticView(problems[0]),
                halfSaved &&
                    diagnosticView({ ...halfSaved, severity: 'warning', cure }, readAnyway),
            );
        }
    });
    return element;
}
