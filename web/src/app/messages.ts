import type { Diagnostic } from '../model/diagnostic';
import type { Tab } from '../ui/dock';
import { button, clipped, emptyState, fill, h } from '../ui/dom';
import { Filter } from '../ui/filter';
import { icon } from '../ui/icons';
import { List } from '../ui/list';
import { attempt, describe, diagnosticView } from '../ui/notices';
import { Value, watch } from '../ui/value';
import type { Deck } from '../viewer/deck';
import { post, unreachable } from './api';
import type { Choices } from './choices';
import { isConnected, serverState } from './server_state';
import type { TakeLoader } from './take_loader';

/** What is missing or not rendered: in the take on show, then in the source as a whole. */
export function messagesTab(choices: Choices, deck: Deck): Tab {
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
    watch([choices.catalog, deck.take], () => {
        const ofTake = deck.take.get()?.passage.diagnostics ?? [];
        const messages = [...ofTake, ...choices.catalog.get().diagnostics];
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
