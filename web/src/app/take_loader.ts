import type { JoinOffer, Take } from '../audio/take';
import { type Diagnostic, diagnosticOf } from '../model/diagnostic';
import type { Change } from '../model/script';
import { attempt } from '../ui/notices';
import { Value } from '../ui/value';
import type { ViewName } from '../ui/views';
import type { Deck } from '../viewer/deck';
import { floats, json, post, postOnLeaving } from './api';
import type { Choices } from './choices';
import { otherJoinsOf, takeOf, type TakeReply } from './served_take';
import { serverState } from './server_state';
import { type Send, Work } from './work';

/** A target with the script, one of its joins, or a seam of a check, perhaps as a finding's. */
type Subject = { target: string; join?: number[] } | { id: string; finding?: string };

/** A take with what it was made from. */
export interface Loaded {
    take: Take;
    reply: TakeReply;
    number: number;
    request: string;
    reading: number;
    /** Once it has been mixed from end to end. */
    peaks?: Float32Array;
}

/** Where the server finds a cure that can be heard. */
export interface CureOnOffer {
    finding: string;
    scope: string;
}

async function scan(loaded: Loaded, send: Send): Promise<void> {
    const { span, peakLength, take } = loaded.reply;
    const values = await floats(send('peaks', { take }));
    loaded.peaks = values;
    loaded.take.peaks.set({ begin: span[0], length: peakLength, values });
}

function soundsAlike({ peaks }: Loaded, other: Loaded): boolean {
    return (
        peaks !== undefined &&
        peaks.length === other.peaks?.length &&
        peaks.every((peak, i) => peak === other.peaks?.[i])
    );
}

/** Has the server make what the deck should show, and makes it again when things change. */
export class TakeLoader {
    readonly work = new Work('Mixing');
    /** Why the deck does not show what was asked for. */
    readonly problem = new Value<Diagnostic | null>(null);
    /** Of the last target: the names of what drives it, and the values that were picked for it. */
    readonly drivers = new Value<{ names: string[]; assumed: Change[] }>({
        names: [],
        assumed: [],
    });
    /** Whether the view on show has anything for the deck. */
    readonly hasSubject = new Value(false);
    /** The take on show alone; or before and after a save, or a cure. */
    readonly versions = new Value<Loaded[]>([]);
    readonly cureOnOffer = new Value<CureOnOffer | null>(null);
    private readonly subjects = new Map<ViewName, Subject | null>();
    private readonly cureWork = new Work('Trying the cure');
    /** Of the source as it is now. */
    private latest?: Loaded & { subject: string };
    private before?: Loaded;
    private cured?: Loaded;
    private wantsCure = false;
    private joins?: JoinOffer;

    constructor(
        private readonly deck: Deck,
        private readonly choices: Choices,
        private readonly view: Value<ViewName>,
    ) {
        view.onChange(() => {
            this.clear();
            this.refresh();
        });
        this.cureOnOffer.onChange(() => this.tryCure());
        // Until it lets go of them, another tab's takes cannot push these out.
        const tab = crypto.randomUUID();
        this.versions.onChange(() => {
            const takes = this.versions.get().map((loaded) => loaded.number);
            post('hold', { tab, takes }).catch(() => undefined);
        });
        addEventListener('pagehide', () => postOnLeaving('hold', { tab, takes: [] }));
    }

    /** Shows the selected target. */
    showTarget(): void {
        const target = this.choices.targets.get().at(-1);
        this.show('Listen', target === undefined ? null : { target });
    }

    hearSeam(id: string): void {
        this.show(this.view.get(), { id }, true);
    }

    /** Each view has its own subject, which waits until that view is on show. */
    show(view: ViewName, subject: Subject | null, plays = false): void {
        this.subjects.set(view, subject);
        if (view === this.view.get()) {
            this.wantsCure = false;
            this.refresh(plays);
        }
    }

    /** As soon as they are there. */
    hear(version: 'before' | 'after'): void {
        this.wantsCure = version === 'after' && !this.deck.comparison.get();
        if (this.deck.comparison.get()) {
            this.deck.hear(version);
        } else if (version === 'before') {
            this.deck.playMark();
        }
    }

    forget(): void {
        this.subjects.clear();
        this.refresh();
    }

    refresh(plays = false): void {
        const subject = this.subjects.get(this.view.get());
        this.hasSubject.set(Boolean(subject));
        if (!subject) {
            this.clear();
            return;
        }
        this.work
            .run((send) => this.load(subject, plays, send))
            .catch((thrown: unknown) => {
                // A slip in the script, or in a save, leaves the last good take on show.
                if (this.latest?.subject !== JSON.stringify(subject)) {
                    this.clear();
                }
                this.problem.set(diagnosticOf(thrown));
            });
    }

    private clear(): void {
        this.work.cancel();
        this.cureWork.cancel();
        this.latest = this.before = this.cured = undefined;
        this.versions.set([]);
        this.problem.set(null);
        this.deck.show(null);
    }

    private async make(route: string, body: object, send: Send): Promise<Loaded> {
        const reading = serverState.get()?.source?.reading ?? 0;
        const reply = await json<TakeReply>(send(route, body));
        const request = JSON.stringify(body);
        return { take: takeOf(reply), reply, number: reply.take, request, reading };
    }

    private async makeSubject(subject: Subject, send: Send): Promise<Loaded> {
        if ('id' in subject) {
            return this.make('seam', { id: subject.id }, send);
        }
        const body = { ...subject, ...this.choices.performance() };
        const made = await this.make(subject.join ? 'join' : 'take', body, send);
        made.take.joins = subject.join ? this.joins : this.offerJoins(subject.target, made.reply);
        return made;
    }

    private offerJoins(target: string, reply: TakeReply): JoinOffer {
        this.joins = {
            title: reply.title,
            list: () => otherJoinsOf(target, reply),
            hear: ({ key }) => this.show('Listen', { target, join: key }, true),
            showTarget: () => this.showTarget(),
        };
        return this.joins;
    }

    private async load(subject: Subject, plays: boolean, send: Send): Promise<void> {
        const made = await this.makeSubject(subject, send);
        const last = this.latest?.subject === JSON.stringify(subject) ? this.latest : undefined;
        const isAgain = last?.request === made.request;
        if (isAgain && (this.before ?? last.reading !== made.reading)) {
            // Only its sound tells whether a save has changed it.
            await scan(made, send);
        }
        const { reply, take } = made;
        const latest = Object.assign(made, { subject: JSON.stringify(subject) });
        this.latest = latest;
        this.problem.set(null);
        if (isAgain) {
            this.putBeside(last, latest, 'finding' in subject, plays);
        } else {
            this.cureWork.cancel();
            this.before = this.cured = undefined;
            this.versions.set([latest]);
            if (last) {
                this.deck.replace(take, null);
            } else {
                this.deck.show(take);
            }
        }
        if (reply.drivers) {
            this.drivers.set({ names: reply.drivers, assumed: reply.assumed ?? [] });
        }
        if (plays) {
            const { marks, focus } = this.deck.take.get()?.passage ?? reply;
            this.deck.playMark(marks[focus ?? -1]);
            // The sound comes first: the scan would take both cores from it.
            await take.mix.load([this.deck.cursor.get(), this.deck.cursor.get() + reply.rate]);
        }
        if (!made.peaks) {
            await scan(made, send);
        }
        this.tryCure();
    }

    /** Before is the last version that sounded otherwise; and for a finding, its fault. */
    private putBeside(last: Loaded, latest: Loaded, isFinding: boolean, plays: boolean): void {
        const hasChanged = last.reading !== latest.reading && !soundsAlike(last, latest);
        if (hasChanged) {
            const fault = isFinding ? this.before : undefined;
            this.before = fault && soundsAlike(fault, latest) ? undefined : (fault ?? last);
            this.cureWork.cancel();
            this.cured = undefined;
        }
        const other = [this.before, this.cured].find((v) => v?.take === this.deck.take.get());
        this.compare(hasChanged || plays ? latest : (other ?? latest));
    }

    private compare(heard: Loaded): void {
        const versions = [this.before, this.latest, this.cured].filter((v) => v !== undefined);
        const [before, after] = versions.map((version) => version.take);
        const of = this.cured ? 'the cure' : 'the save';
        this.deck.replace(heard.take, before && after ? { before, after, of } : null);
        this.versions.set(versions);
    }

    private tryCure(): void {
        const [subject, offer] = [this.subjects.get(this.view.get()), this.cureOnOffer.get()];
        const isOfFinding =
            subject && 'id' in subject && offer && subject.finding === offer.finding;
        const { latest, before, cured } = this;
        if (!isOfFinding || latest?.subject !== JSON.stringify(subject) || (before ?? cured)) {
            return;
        }
        const steps = async (send: Send): Promise<void> => {
            const made = await this.make('cure', { ...offer, id: subject.id }, send);
            await scan(made, send);
            this.cured = made;
            this.compare(this.latest ?? latest);
            if (this.wantsCure) {
                this.hear('after');
            }
        };
        if (latest.peaks && !this.cureWork.isRunning.get()) {
            attempt(this.cureWork.run(steps));
        }
    }
}
