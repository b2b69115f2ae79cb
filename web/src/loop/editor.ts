import { floats, json, post } from '../app/api';
import { remember } from '../app/memory';
import { serverState } from '../app/server_state';
import { Work } from '../app/work';
import { deinterleave, Sound } from '../audio/sound';
import { type Diagnostic, diagnosticOf } from '../model/diagnostic';
import { attempt } from '../ui/notices';
import { debounced, Value, watch } from '../ui/value';
import {
    type Candidate,
    type Edge,
    type ExportPlan,
    framesPerBeat,
    moved,
    type Points,
    type Recording,
    stepOfBeats,
    wholeOf,
} from './points';

/** The new file is played round and round for this long, at most. */
const secondsLooped = 24 * 3600;

function soundOf({ rate, blockLength }: Recording, length: number, points?: Points): Sound {
    return new Sound(rate, [0, length], blockLength, async (block) =>
        deinterleave(await floats(post('loop/audio', { block, points }))),
    );
}

/** What the Loop view shows: the open audio file, its loops, and the one that is being edited. */
export class LoopEditor {
    readonly isAudioFile = new Value(false);
    readonly isShown = new Value(false);
    readonly recording = new Value<Recording | null>(null);
    /** Why the file cannot be looped at all. */
    readonly problem = new Value<Diagnostic | null>(null);
    /** Null while they are looked for. */
    readonly candidates = new Value<Candidate[] | null>(null);
    readonly searchProblem = new Value<Diagnostic | null>(null);

    /** These four are the user's. Until points are chosen, the best that were found are in use. */
    readonly chosen = new Value<Points | null>(null);
    readonly hints = new Value({ tempo: '', bars: '', 'beats-per-bar': '' });
    readonly output = new Value({ name: '', type: 'wav', format: 's24' });
    readonly movesBoth = new Value(false);

    readonly points = new Value<Points | null>(null);
    /** For the points in use: one of these two, or neither while the server is asked. */
    readonly plan = new Value<ExportPlan | null>(null);
    readonly refusal = new Value<Diagnostic | null>(null);
    /** What a check finds at the join. Null until that is known. */
    readonly faults = new Value<Diagnostic[] | null>(null);

    recorded: Sound | null = null;
    /** The new file, played by its loop points. */
    looped: Sound | null = null;

    private readonly opening = new Work('Reading');
    private readonly searching = new Work('Searching');
    private readonly planning = new Work('Planning');
    private version = '';

    constructor() {
        remember('loopPoints', this.chosen);
        remember('loopHints', this.hints);
        remember('loopOutput', this.output);
        remember('loopMovesBoth', this.movesBoth);
        watch([serverState, this.isShown], () => this.follow());
        watch([this.chosen, this.candidates, this.recording], () => this.takePoints());
        // A key that is held down moves a point faster than the server can make the new file.
        const planSoon = debounced(80, () => attempt(this.makePlan()));
        watch([this.points, this.output, this.recording], () => {
            this.planning.cancel();
            this.plan.set(null);
            this.refusal.set(null);
            planSoon();
        });
    }

    edit(change: Partial<Points>): void {
        const points = this.points.get();
        this.chosen.set(points && { ...points, ...change });
    }

    /** A move that would leave the recording at its start, or leave no loop, is not made. */
    move(edge: Edge, frames: number): void {
        const points = this.points.get();
        const next = points && moved(points, edge, frames, this.movesBoth.get());
        if (next && frames !== 0 && next.begin >= 0 && next.begin < next.end) {
            this.chosen.set(next);
        }
    }

    /** In frames. Null if no tempo is known. */
    beat(): number | null {
        const [points, recording] = [this.points.get(), this.recording.get()];
        return points && recording && framesPerBeat(points, recording.rate);
    }

    moveByBeats(edge: Edge, beats: number): void {
        const [points, beat] = [this.points.get(), this.beat()];
        if (points && beat) {
            const frames = Math.sign(beats) * Math.round(Math.abs(beats) * beat);
            this.move(edge, this.movesBoth.get() ? frames : stepOfBeats(points, edge, beats, beat));
        }
    }

    /** Looks again, with the hints as they are now, and takes the best loop if there is one. */
    async findAgain(): Promise<void> {
        const before = this.points.get();
        await this.find();
        const found = this.candidates.get();
        if (found) {
            this.chosen.set(found.length > 0 ? null : before);
        }
    }

    /** Reads the file once it is on show, and again after each save. */
    private follow(): void {
        const source = serverState.get()?.source;
        const version = source?.kind === 'audio' ? `${source.opening} ${source.reading}` : '';
        this.isAudioFile.set(version !== '');
        if (version !== this.version && (this.isShown.get() || !version)) {
            this.version = version;
            this.opening.cancel();
            this.searching.cancel();
            this.recording.set(null);
            this.problem.set(null);
            if (version) {
                this.open().catch((thrown: unknown) => this.problem.set(diagnosticOf(thrown)));
            }
        }
    }

    private open(): Promise<void> {
        return this.opening.run(async (send) => {
            const recording = await json<Recording>(send('loop/recording', {}));
            this.recorded = soundOf(recording, recording.length);
            const finding = this.find();
            this.recording.set(recording);
            await finding;
        });
    }

    private async find(): Promise<void> {
        this.candidates.set(null);
        this.searchProblem.set(null);
        try {
            await this.searching.run(async (send) => {
                this.candidates.set(await json(send('loop/find', this.hints.get())));
            });
        } catch (thrown) {
            this.searchProblem.set(diagnosticOf(thrown));
            this.candidates.set([]);
        }
    }

    private takePoints(): void {
        const [recording, found] = [this.recording.get(), this.candidates.get()];
        const best = recording && found && (found[0]?.points ?? wholeOf(recording));
        const points = recording && (this.chosen.get() ?? best);
        if (points !== this.points.get()) {
            this.looped =
                recording && points && soundOf(recording, secondsLooped * recording.rate, points);
            this.faults.set(null);
            this.points.set(points);
        }
    }

    private async makePlan(): Promise<void> {
        const points = this.points.get();
        if (!points) {
            return;
        }
        try {
            await this.planning.run(async (send) => {
                this.plan.set(await json(send('loop/plan', { points, ...this.output.get() })));
                this.faults.set(this.faults.get() ?? (await json(send('loop/check', { points }))));
            });
        } catch (thrown) {
            this.refusal.set(diagnosticOf(thrown));
        }
    }
}
