import { type MatrixSummary, totalOf, verdicts, worstOf } from '../model/check';
import { clipped, clippedInside, emptyState, fill, h } from '../ui/dom';
import { Filter } from '../ui/filter';
import { compareNames, counted } from '../ui/format';
import { icon } from '../ui/icons';
import { List } from '../ui/list';
import { attempt } from '../ui/notices';
import { watch } from '../ui/value';
import type { CheckBackend } from './backend';
import { MatrixGrid } from './matrix_grid';
import { seamList, wordFor } from './verdicts';

const topics = ['transitions', 'steps', 'stingers', 'clips', 'sounds'];

/** Switch containers first, and within each topic the worst first. */
function inOrder(matrices: MatrixSummary[]): MatrixSummary[] {
    const badness = (matrix: MatrixSummary): number => verdicts.indexOf(worstOf(matrix.counts));
    return [...matrices].sort(
        (a, b) =>
            topics.indexOf(a.topic) - topics.indexOf(b.topic) ||
            badness(a) - badness(b) ||
            compareNames(a.owner, b.owner),
    );
}

/** The containers, the chosen one's matrix, and the exit points of the chosen cell. */
export function matrixPanel(backend: CheckBackend): HTMLElement {
    const exits = seamList('Exit points', backend.hear);
    const exitsTitle = h('h3');
    const exitFilter = new Filter('Filter the exit points', exits, (seam) => [
        wordFor(seam.verdict),
        seam.title,
        seam.variant,
        ...seam.remarks,
    ]);
    const exitsColumn = h(
        'section',
        { class: 'column seams', hidden: true },
        exitsTitle,
        exitFilter.element,
        exits.element,
    );
    const showExits = (): void => {
        const cell = grid.selected;
        exitsColumn.hidden = !cell;
        fill(exitsTitle, cell && clipped(`${cell.from.name} → ${cell.to.name}`));
        exitFilter.setItems(cell?.seams ?? []);
    };
    const grid: MatrixGrid = new MatrixGrid((cell) => {
        showExits();
        const worst = cell.seams.find((seam) => seam.isWorstOfCell);
        if (worst) {
            exits.reveal(worst.id);
            backend.hear(worst);
        }
    });

    const element = h('div');
    let loaded: MatrixSummary | undefined;
    // A large container has megabytes of seams, so they wait until the panel is on show.
    const load = async (): Promise<void> => {
        const matrix = owners.current;
        if (matrix === loaded || element.clientWidth === 0) {
            return;
        }
        loaded = matrix;
        const seams = matrix ? await backend.seamsOf(matrix.id) : [];
        if (matrix === loaded) {
            grid.show(seams);
            showExits();
        }
    };
    const owners: List<MatrixSummary> = new List({
        label: 'Containers',
        rowHeight: 38,
        keyOf: (matrix) => matrix.id,
        render: ({ owner, topic, counts }) => [
            h('span', worstOf(counts), icon(worstOf(counts))),
            h(
                'div',
                'lines',
                clippedInside(owner),
                clipped(`${topic} · ${counted(totalOf(counts), 'seam')}`, 'dim'),
            ),
        ],
        onPick: () => attempt(load()),
    });

    const filter = new Filter('Filter the containers', owners, ({ owner, topic, counts }) => [
        owner,
        topic,
        worstOf(counts),
    ]);
    const columns = [
        h('section', 'column owners', filter.element, owners.element),
        h('section', 'column grow', grid.element),
        exitsColumn,
    ];
    new ResizeObserver(() => attempt(load())).observe(element);
    watch([backend.check], () => {
        const check = backend.check.get();
        const matrices = inOrder(check?.matrices ?? []);
        if (matrices.length === 0) {
            const none = emptyState('No seams', 'There is nothing to lay out.');
            fill(element, check ? none : backend.placeholder());
        } else if (!owners.element.isConnected) {
            fill(element, ...columns);
        }
        filter.setItems(matrices);
        owners.reveal((owners.current ?? matrices[0])?.id ?? null);
        attempt(load());
    });
    return element;
}
