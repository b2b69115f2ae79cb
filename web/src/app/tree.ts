import { type Child, clipped, clippedInside, h, textInput } from '../ui/dom';
import { icon, type IconName } from '../ui/icons';
import { addCommands } from '../ui/keys';
import { List } from '../ui/list';
import type { Choices } from './choices';
import { isPlayable, TreeModel, type TreeNode, type TreeRow } from './tree_model';

const icons: Record<TreeNode['type'], IconName | null> = {
    section: null,
    event: 'event',
    switch: 'switch',
    playlist: 'playlist',
    segment: 'segment',
    'sound-switch': 'switch',
    blend: 'blend',
    random: 'random',
    sequence: 'playlist',
    sound: 'sound',
    'actor-mixer': 'folder',
};

/** The searchable tree of all that can be played. Ctrl and Shift select several. */
export class Tree {
    readonly element: HTMLElement;
    private readonly search: HTMLInputElement;
    private readonly list: List<TreeRow>;
    private readonly nothing = h('p', 'dim padded');
    private model: TreeModel;
    private open = new Set<string>();
    private rows: TreeRow[] = [];
    private selected = new Set<string>();

    /** `onKey` is called when a key leads to the search. */
    constructor(
        private readonly choices: Choices,
        onKey: () => void,
    ) {
        this.model = new TreeModel(choices.catalog.get());
        this.list = new List({
            label: 'Objects',
            rowHeight: 22,
            keyOf: (row) => row.node.key,
            render: (row) => this.render(row),
            isSelected: (row) => this.selected.has(row.node.key),
            onPick: (row, event) => this.pick(row.node, event),
        });
        this.list.element.setAttribute('aria-multiselectable', 'true');
        this.list.element.addEventListener('keydown', (event) => this.foldWithKey(event));
        const field = { type: 'search', placeholder: 'Search  /', 'aria-label': 'Search' };
        this.search = textInput(field, '', () => {
            this.showRows();
            this.list.rewind();
        });
        this.list.enterFrom(this.search);
        this.element = h('nav', 'tree', this.search, this.nothing, this.list.element);

        const focusSearch = (): void => {
            onKey();
            this.search.focus();
            this.search.select();
        };
        addCommands('Page', [{ key: '/', label: 'Search', run: focusSearch }]);
        // It cannot scroll to the selection while it is hidden.
        new IntersectionObserver(() => this.showSelection()).observe(this.element);
        choices.catalog.onChange(() => this.rebuild());
        choices.targets.onChange(() => this.showSelection());
    }

    private get isSearching(): boolean {
        return this.search.value.trim() !== '';
    }

    private rebuild(): void {
        // A save keeps what is open. Between two sources the catalog is empty.
        const isNew = this.model.nodes.size === 0;
        this.model = new TreeModel(this.choices.catalog.get());
        if (isNew) {
            this.search.value = '';
            this.open = this.model.keysOpenAtFirst();
        }
        this.showRows();
    }

    private showRows(): void {
        const { model, search, isSearching } = this;
        this.rows = isSearching ? model.search(search.value) : model.rows(this.open);
        this.list.setItems(this.rows);
        this.nothing.hidden = this.rows.length > 0;
        this.nothing.textContent = isSearching ? 'No name has that in it.' : 'Nothing to play.';
    }

    private showSelection(): void {
        const targets = this.choices.targets.get();
        const openBefore = this.open.size;
        this.selected = new Set(targets);
        for (const key of targets) {
            for (let node = this.model.nodes.get(key)?.parent; node; node = node.parent) {
                this.open.add(node.key);
            }
        }
        if (this.open.size !== openBefore) {
            this.showRows();
        }
        this.list.reveal(targets.at(-1) ?? null);
    }

    private render({ node, depth }: TreeRow): Child[] {
        const canFold = node.children.length > 0 && !this.isSearching;
        const fold = h(
            'span',
            { class: 'fold', style: `margin-left:${Math.max(0, depth - 1) * 12}px` },
            canFold && icon(this.open.has(node.key) ? 'expanded' : 'collapsed'),
        );
        const name = icons[node.type];
        if (!name) {
            return [fold, h('h3', 'grow', node.name), h('span', 'dim', `${node.children.length}`)];
        }
        const parent = this.isSearching && node.parent?.type !== 'section' && node.parent?.name;
        return [
            !this.isSearching && fold,
            h('span', { class: `type type-${node.type}`, title: node.type }, icon(name)),
            clippedInside(node.name),
            parent && clipped(parent, 'dim parent'),
        ];
    }

    private pick(node: TreeNode, event: MouseEvent | KeyboardEvent): void {
        const onFold = event.target instanceof Element && event.target.closest('.fold') !== null;
        const isActivation = event instanceof MouseEvent || event.key === 'Enter';
        if ((onFold && node.children.length > 0) || !isPlayable(node)) {
            this.setOpen(node, this.open.has(node.key) !== isActivation);
            return;
        }
        const others = this.choices.targets.get().filter((key) => key !== node.key);
        if (event.shiftKey) {
            this.choices.targets.set([...new Set([...others, ...this.between(node)]), node.key]);
        } else if (event.ctrlKey || event.metaKey) {
            this.choices.targets.set(this.selected.has(node.key) ? others : [...others, node.key]);
        } else {
            this.choices.targets.set([node.key]);
        }
    }

    /** The keys of the rows between the last selected one and this. */
    private between(node: TreeNode): string[] {
        const keys = this.rows.filter((row) => isPlayable(row.node)).map((row) => row.node.key);
        const to = keys.indexOf(node.key);
        const from = keys.indexOf(this.choices.targets.get().at(-1) ?? '');
        return from < 0 ? [] : keys.slice(Math.min(from, to) + 1, Math.max(from, to));
    }

    private foldWithKey(event: KeyboardEvent): void {
        const node = this.list.current?.node;
        const isArrow = event.key === 'ArrowRight' || event.key === 'ArrowLeft';
        if (isArrow && node && node.children.length > 0 && !this.isSearching) {
            event.preventDefault();
            this.setOpen(node, event.key === 'ArrowRight');
        }
    }

    private setOpen(node: TreeNode, isOpen: boolean): void {
        if (isOpen) {
            this.open.add(node.key);
        } else {
            this.open.delete(node.key);
        }
        this.showRows();
    }
}
