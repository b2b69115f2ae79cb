import { get, json } from '../app/api';
import type { Checker } from '../app/checker';
import type { Finding } from '../model/check';
import type { Cue, Stem, Stems } from '../model/evidence';
import { button, clipped, clippedInside, fill, h, setPressed } from '../ui/dom';
import { attempt } from '../ui/notices';
import type { Tab } from '../ui/tabs';
import { Value, watch } from '../ui/value';
import { box, label, Plot, type Sheet, themed, whenInSight } from './plot';

/** Around one cue, or every beat laid over one another. */
type Look = Cue | 'beats';

const rulerHeight = 16;
const leastStemHeight = 22;
const depthDecibels = 42;
/** In the look at all beats. */
const binsPerBeat = 96;

/** How much of the stem's attack falls on each part of the beat, from half a beat early. */
function foldedAttacks({ beat, cues }: Stems, { attacks }: Stem): number[] {
    const bins = new Array<number>(binsPerBeat).fill(0);
    for (const [at, strength] of attacks.filter(
        ([at]) => at > cues.entry - beat / 2 && at < cues.exit,
    )) {
        const bin = Math.floor((((at - cues.entry) / beat + 0.5) % 1) * binsPerBeat);
        bins[bin] = (bins[bin] ?? 0) + strength;
    }
    return bins;
}

function drawBars(sheet: Sheet, rows: number[][], isCentred: boolean): void {
    const { pen, width, height } = sheet;
    const rowHeight = (height - rulerHeight) / rows.length;
    pen.fillStyle = themed('wave');
    rows.forEach((shares, row) =>
        shares.forEach((share, i) => {
            const tall = share * (rowHeight - 4);
            const room = rowHeight - 2 - tall;
            const top = rulerHeight + row * rowHeight + (isCentred ? room / 2 + 1 : room);
            pen.fillRect((i * width) / shares.length, top, width / shares.length + 0.5, tall);
        }),
    );
}

function drawBeats(sheet: Sheet, segment: Stems): void {
    const { width, height } = sheet;
    for (const share of [0.25, 0.5, 0.75]) {
        box(sheet, share === 0.5 ? 'solo' : 'line-strong', share * width, rulerHeight, 1, height);
        const time = Math.round(Math.abs(share - 0.5) * segment.beat);
        const text = share === 0.5 ? 'the beat' : `${time} ms ${share < 0.5 ? 'early' : 'late'}`;
        label(sheet, text, share * width, rulerHeight / 2, 'center');
    }
    const rows = segment.stems.map((stem) => {
        const bins = foldedAttacks(segment, stem);
        return bins.map((sum) => sum / (Math.max(...bins) || 1));
    });
    drawBars(sheet, rows, false);
}

function drawCue(sheet: Sheet, segment: Stems, cue: Cue): void {
    const { beat, beatsPerBar, cues, windows, step, stems } = segment;
    const length = step * (stems[0]?.levels[cue].length ?? 1);
    const xOf = (time: number): number => (sheet.width * (time - windows[cue])) / length;
    const rows = stems.map(({ levels }) => {
        const loudest = Math.max(-60, ...levels[cue]);
        return levels[cue].map((level) => Math.max(0, 1 + (level - loudest) / depthDecibels) ** 2);
    });
    drawBars(sheet, rows, true);
    const first = Math.ceil((windows[cue] - cues.entry) / beat);
    for (let count = first; xOf(cues.entry + count * beat) < sheet.width; count++) {
        const [x, bar] = [xOf(cues.entry + count * beat), Math.floor(count / beatsPerBar)];
        const within = count - bar * beatsPerBar;
        box(sheet, within === 0 ? 'text' : 'text-faint', x, rulerHeight, 1, sheet.height);
        if (count >= 0 && Math.abs(x - xOf(cues[cue])) > 40) {
            label(sheet, `${bar + 1}.${within + 1}`, x, rulerHeight / 2, 'center');
        }
    }
    box(sheet, 'solo', xOf(cues[cue]), rulerHeight, 2, sheet.height);
    label(sheet, `${cue} cue`, xOf(cues[cue]), rulerHeight / 2, 'center');
}

function bestLook({ kind, property }: Finding): Look {
    if (kind === 'late-stem' || kind === 'tempo') {
        return 'beats';
    }
    return property.startsWith('Entry') || kind === 'misplaced-clip' ? 'entry' : 'exit';
}

function lookButtons(look: Value<Look>): HTMLElement {
    const texts = { entry: 'Entry cue', exit: 'Exit cue', beats: 'All beats' };
    const buttons = (['entry', 'exit', 'beats'] as const).map((name) => {
        const element = button({}, () => look.set(name), texts[name]);
        watch([look], () => setPressed(element, look.get() === name));
        return element;
    });
    return h('div', 'joined', ...buttons);
}

/** Where a stem's attacks fall most, for those who cannot see the picture. */
function describe(segment: Stems, stem: Stem): string {
    const bins = foldedAttacks(segment, stem);
    const share = (bins.indexOf(Math.max(...bins)) + 0.5) / binsPerBeat - 0.5;
    return `${stem.name}: attacks at ${Math.round(share * segment.beat)} ms from the beat`;
}

/** The tracks of the finding's segment against its beat grid. */
export function stemsTab(chosen: Value<Finding | undefined>, checker: Checker): Tab {
    const look = new Value<Look>('exit');
    const segment = new Value<Stems | null>(null);
    const plot = new Plot();
    const title = h('span', 'dim grow bar');
    const names = h('div', { class: 'stem-names', style: `padding-top:${rulerHeight}px` });
    const lanes = h('div', 'stems', names, plot.element);
    const legend = h('div', 'bar legend', title, lookButtons(look));
    const panel = h('div', 'column', legend, h('div', 'scrolls', lanes));
    const load = async (): Promise<void> => {
        const finding = chosen.get();
        const query = finding && { finding: finding.id, scope: checker.scope };
        const reply =
            query && checker.has(finding) && (await json<Stems | null>(get('stems', query)));
        if (finding === chosen.get() && reply !== false) {
            segment.set(reply ?? null);
            fill(
                title,
                clipped(
                    reply
                        ? `${reply.name}, at ${+reply.tempo.toFixed(2)} bpm`
                        : 'This is in no segment.',
                ),
            );
        }
    };
    const isOffered = new Value(false);
    const reload = whenInSight(panel, () => attempt(load()));
    let lastId: string | undefined;
    watch([chosen], () => {
        const finding = chosen.get();
        isOffered.set(finding?.isInSegment ?? false);
        if (finding && finding.id !== lastId) {
            segment.set(null);
            fill(title);
            look.set(bestLook(finding));
        }
        lastId = finding?.id;
        reload();
    });
    watch([segment, look], () => {
        const [stems, how] = [segment.get(), look.get()];
        const list = stems?.stems ?? [];
        fill(names, ...list.map((stem) => h('div', {}, clippedInside(stem.name))));
        lanes.style.minHeight = `${rulerHeight + list.length * leastStemHeight}px`;
        plot.show(stems ? list.map((stem) => describe(stems, stem)).join('. ') : '', (sheet) => {
            if (!stems) {
                return;
            }
            if (how === 'beats') {
                drawBeats(sheet, stems);
            } else {
                drawCue(sheet, stems, how);
            }
        });
    });
    return { name: 'Stems', panel, isOffered };
}
