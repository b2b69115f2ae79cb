// The page that `segue ui` serves.
import { Checker } from './app/checker';
import { Choices } from './app/choices';
import { Fixer } from './app/fixer';
import { header } from './app/header';
import { remember } from './app/memory';
import { banner, messagesTab } from './app/messages';
import { RenderPanel } from './app/render_panel';
import { scenePanel } from './app/scene_panel';
import { followServer, serverState } from './app/server_state';
import { SourceFollower } from './app/source_follower';
import { sourcePicker } from './app/source_picker';
import { TakeLoader } from './app/take_loader';
import { toDoList } from './app/to_do';
import { Tree } from './app/tree';
import { matrixPanel } from './check/matrix_panel';
import { LoopView } from './loop/view';
import type { Check } from './model/check';
import { dock } from './ui/dock';
import { emptyState, fill, h } from './ui/dom';
import { attempt } from './ui/notices';
import { tabList } from './ui/tabs';
import { debounced, Value, watch } from './ui/value';
import { desk, type View, type ViewName } from './ui/views';
import { Deck } from './viewer/deck';
import { viewer } from './viewer/viewer';

const choices = new Choices();
const deck = new Deck();
remember('tracks', deck.tracks);
const view = new Value<ViewName>('To do');
const dockTab = new Value('Render');
const loader = new TakeLoader(deck, choices, view);
const checker = new Checker();
const fixer = new Fixer();
const parts = { choices, loader, checker, view, dockTab };

// Typing comes in bursts, but a fader must be heard while it moves.
const showSoon = debounced(200, () => loader.showTarget());
const showAtOnce = debounced(15, () => loader.showTarget());
choices.targets.onChange(showAtOnce);
choices.performanceText.onChange(() => {
    const field = document.activeElement;
    (field instanceof HTMLInputElement && field.type === 'text' ? showSoon : showAtOnce)();
});

const render = new RenderPanel(choices, loader, deck);
const hasLayers = new Value(false);
choices.catalog.onChange(() => hasLayers.set(choices.catalog.get().layers.length > 0));
const dockTabs = [
    { name: 'Render', panel: render.element },
    { name: 'Layers', panel: scenePanel(choices, deck), isOffered: hasLayers },
    messagesTab(parts, deck),
];

const toDo = toDoList(parts, fixer);
const { seamsOf, placeholder } = checker;
// A check that has not ended has only the seams that it has flagged.
const check = new Value<Check | null>(null);
checker.check.onChange(() =>
    check.set(checker.check.get()?.isPartial ? null : checker.check.get()),
);
const matrix = matrixPanel({ check, seamsOf, placeholder, hear: ({ id }) => loader.hearSeam(id) });
matrix.classList.add('matrices');
const loop = new LoopView();
const views: View[] = [
    {
        name: 'To do',
        key: '1',
        count: toDo.openCount,
        beside: toDo.beside,
        above: toDo.above,
        hasViewer: loader.hasSubject,
    },
    { name: 'Matrix', key: '2', above: matrix, hasViewer: loader.hasSubject },
    {
        name: 'Listen',
        key: '3',
        beside: new Tree(choices, () => view.set('Listen')).element,
        below: dock(dockTabs, dockTab),
        hasViewer: new Value(true),
    },
    {
        name: 'Loop',
        key: '4',
        isOffered: loop.isOffered,
        above: loop.element,
        hasViewer: new Value(false),
    },
];

const nothingChosen = h('div', 'fill');
const hint = emptyState('Choose something to play', 'Select it on the left, or press / to search.');
watch([loader.hasSubject], () => fill(nothingChosen, !loader.hasSubject.get() && hint));
const viewTabs = tabList(views, view);
const workspace = desk(views, view, viewer(deck, nothingChosen));
const welcome = h('div', 'welcome');
document.body.append(
    header(parts, viewTabs, [loader.work, render.work, checker.work, fixer.work]),
    banner(loader),
    workspace,
    welcome,
);

async function showWelcome(): Promise<void> {
    try {
        await choices.loadPreferences();
    } finally {
        const picker = sourcePicker(choices.preferences.get().recentSources, () => fill(welcome));
        fill(welcome, h('section', {}, h('h2', {}, 'Open a source'), picker));
    }
}

const hasSource = new Value<boolean | undefined>(undefined);
serverState.onChange(() => hasSource.set(Boolean(serverState.get()?.source)));
const { isReady } = new SourceFollower(parts);
watch([isReady], () => (workspace.hidden = viewTabs.hidden = !isReady.get()));
watch([isReady, view], () => loop.isShown.set(isReady.get() && view.get() === 'Loop'));
watch([hasSource], () => {
    welcome.hidden = hasSource.get() !== false;
    if (hasSource.get() === false) {
        attempt(showWelcome());
    }
});

attempt(followServer());
