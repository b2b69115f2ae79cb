import { diagnostic } from '../model/diagnostic';
import { type Choice, emptyState, fill, h, select, setPressed } from '../ui/dom';
import { icon } from '../ui/icons';
import { addCommands, type Command, commandButton } from '../ui/keys';
import { describe, diagnosticView } from '../ui/notices';
import { watch } from '../ui/value';
import { Audition } from './audition';
import { candidateList } from './candidate_list';
import { LoopEditor } from './editor';
import { exportForm } from './export_form';
import { JoinPicture } from './join_picture';
import { pointsForm } from './points_form';
import { wholePicture } from './whole_picture';

function verdictLine(editor: LoopEditor): HTMLElement {
    const element = h('div', {
        class: 'loop-verdict bar',
        role: 'status',
        'aria-label': 'Verdict',
    });
    watch([editor.plan, editor.refusal, editor.faults], () => {
        const [plan, refusal, faults] = [
            editor.plan.get(),
            editor.refusal.get(),
            editor.faults.get(),
        ];
        const points = editor.points.get();
        if (refusal || !plan || !points) {
            fill(element, refusal && diagnosticView(refusal));
            return;
        }
        const seconds = (points.end - points.begin) / (editor.recording.get()?.rate ?? 1);
        const turnedDown = `turned down by ${(-plan.gain).toFixed(1)} dB, so that it does not clip`;
        fill(
            element,
            h('strong', {}, `${seconds.toFixed(3)} s`),
            h('span', 'time', plan.bars),
            !faults && h('span', 'dim', 'Checking the join…'),
            faults?.length === 0 &&
                h('span', 'tag clean', icon('clean'), 'The join passes the check'),
            ...(faults ?? []).map((fault) => diagnosticView(fault)),
            plan.gain < -0.05 && diagnosticView(diagnostic('note', turnedDown)),
        );
    });
    return element;
}

/** The loop editor for an audio file. */
export class LoopView {
    readonly element: HTMLElement;
    private readonly editor = new LoopEditor();
    private readonly audition = new Audition(this.editor);
    private readonly picture = new JoinPicture(this.editor, this.audition);
    readonly isShown = this.editor.isShown;
    readonly isOffered = this.editor.isAudioFile;

    constructor() {
        const { editor, audition } = this;
        const side = h('aside', 'loop-side', candidateList(editor, audition), exportForm(editor));
        const main = h(
            'div',
            'loop-main',
            this.transport(),
            wholePicture(editor, audition),
            verdictLine(editor),
            this.picture.element,
            pointsForm(editor),
        );
        const problem = h('div', 'fill');
        this.element = h('div', {
            class: 'loop-view',
            role: 'region',
            'aria-label': 'Loop editor',
        });
        watch([this.isOffered], () =>
            fill(this.element, ...(this.isOffered.get() ? [side, main, problem] : [])),
        );
        watch([editor.problem, editor.plan, editor.refusal], () => {
            const cause = editor.problem.get();
            side.hidden = main.hidden = cause !== null;
            problem.hidden = !cause;
            fill(problem, cause && emptyState('This file cannot be looped', describe(cause)));
            this.element.ariaBusy = String(!cause && !editor.plan.get() && !editor.refusal.get());
        });
    }

    private command(key: string, label: string, run: () => void): Command {
        const command = { key, label, run, when: () => this.isShown.get() };
        addCommands('Loop', [command]);
        return command;
    }

    private playButtons(): HTMLElement {
        const { audition } = this;
        const { repeats, player } = audition;
        const play = commandButton(
            this.command('Space', 'Play the join, or stop', () => audition.toggle()),
        );
        const repeat = commandButton(
            this.command('L', 'Keep repeating the join', () => repeats.set(!repeats.get())),
            icon('loop'),
        );
        const all = commandButton(
            this.command('Home', 'Play from the start, round and round', () =>
                audition.playFrom(0),
            ),
            'From the start',
        );
        watch([player.isPlaying, repeats], () => {
            fill(play, icon(player.isPlaying.get() ? 'stop' : 'play'), 'The join');
            setPressed(play, player.isPlaying.get());
            setPressed(repeat, repeats.get());
        });
        return h('div', 'joined', play, repeat, all);
    }

    private transport(): HTMLElement {
        const { editor, picture, audition } = this;
        const margins = [1, 2, 3, 5, 8].map((seconds): Choice => [
            String(seconds),
            `± ${seconds} s`,
        ]);
        const margin = select(
            'Played on each side of the join',
            margins,
            String(audition.marginSeconds.get()),
            (seconds) => {
                audition.marginSeconds.set(Number(seconds));
                margin.blur();
            },
        );
        margin.title = 'Played on each side of the join';
        const zooms = h(
            'div',
            'joined',
            commandButton(
                this.command('-', 'Zoom out from the join', () => picture.zoom(0.5)),
                icon('minus'),
            ),
            commandButton(
                this.command('+', 'Zoom in on the join', () => picture.zoom(2)),
                icon('plus'),
            ),
            commandButton(
                this.command('0', 'Show the beats around the join', () => picture.seconds.set(1)),
                'Beats',
            ),
            commandButton(
                this.command('Z', 'Show the samples around the join', () => picture.zoom(Infinity)),
                'Samples',
            ),
        );
        const bar = h(
            'fieldset',
            { class: 'transport', 'aria-label': 'Loop transport' },
            this.playButtons(),
            margin,
            h('span', 'grow'),
            zooms,
        );
        watch(
            [editor.points, editor.refusal],
            () => (bar.disabled = !editor.points.get() || editor.refusal.get() !== null),
        );
        return bar;
    }
}
