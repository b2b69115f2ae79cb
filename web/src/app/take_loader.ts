import type { JoinOffer, Take } from '../audio/take';
import { type Diagnostic, diagnosticOf } from '../model/diagnostic';
import { type Change, finishedPart } from '../model/script';
import { Value } from '../ui/value';
import type { Deck } from '../viewer/deck';
import { floats, json } from './api';
import type { Choices } from './choices';
import { otherJoinsOf, takeOf, type TakeReply } from './served_take';
import { serverState } from './server_state';
import { type Send, Work } from './work';

/** A target with the script, one of its joins, or a seam of the last check. */
type Subject = { target: string; join?: number[] } | { id: string };

/** What a take was made from. */
interface Origin {
    subject: string;
    request: string;
    reading: number;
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
    private joins?: JoinOffer;
    private subject: Subject | null = null;
    private latest?: { take: Take; origin: Origin };

    constructor(
        private readonly deck: Deck,
        private readonly choices: Choices,
    ) {}

    /** Shows the selected target. */
    showTarget(): void {
        const target = this.choices.targets.get().at(-1);
        this.subject = target === undefined ? null : { target };
        this.refresh();
    }

    hearSeam(id: string): void {
        this.subject = { id };
        this.refresh(true);
    }

    /** A new check may have found the seam somewhere else. */
    refreshSeam(): void {
        if (this.subject && 'id' in this.subject) {
            this.refresh();
        }
    }

    refresh(plays = false): void {
        const subject = this.subject;
        if (!subject) {
            this.clear();
            this.problem.set(null);
            return;
        }
        this.work
            .run((send) => this.load(subject, plays, send))
            .catch((thrown: unknown) => {
                // A slip in the script, or in a save, leaves the last good take on show.
                if (this.latest?.origin.subject !== JSON.stringify(subject)) {
                    this.clear();
                }
                this.problem.set(diagnosticOf(thrown));
            });
    }

    private clear(): void {
        this.work.cancel();
        this.latest = undefined;
        this.deck.show(null);
    }

    private async load(subject: Subject, plays: boolean, send: Send): Promise<void> {
        const isSeam = 'id' in subject;
        const body = isSeam
            ? subject
            : { ...subject, script: finishedPart(this.choices.script.get()) };
        const origin = {
            subject: JSON.stringify(subject),
            request: JSON.stringify(body),
            reading: serverState.get()?.source?.reading ?? 0,
        };
        const reply = await json<TakeReply>(
            send(isSeam ? 'seam' : subject.join ? 'join' : 'take', body),
        );
        const take = takeOf(reply);
        if (!isSeam) {
            take.joins = subject.join ? this.joins : this.offerJoins(subject.target, reply);
        }
        this.problem.set(null);
        this.putOnDeck(take, origin);
        if (reply.drivers) {
            this.drivers.set({ names: reply.drivers, assumed: reply.assumed ?? [] });
        }
        if (plays) {
            this.deck.playMark(reply.marks[reply.focus ?? -1]);
            // The sound comes first: the scan would take both cores from it.
            await take.mix.load([this.deck.cursor.get(), this.deck.cursor.get() + reply.rate]);
        }
        const values = await floats(send('peaks', { take: reply.take }));
        take.peaks.set({ begin: reply.span[0], length: reply.peakLength, values });
    }

    private offerJoins(target: string, reply: TakeReply): JoinOffer {
        this.joins = {
            title: reply.title,
            list: () => otherJoinsOf(target, reply),
            hear: ({ key }) => {
                this.subject = { target, join: key };
                this.refresh(true);
            },
            showTarget: () => this.showTarget(),
        };
        return this.joins;
    }

    private putOnDeck(take: Take, origin: Origin): void {
        const last = this.latest;
        this.latest = { take, origin };
        if (last?.origin.subject !== origin.subject) {
            this.deck.show(take);
            return;
        }
        const wasSaved = last.origin.reading !== origin.reading;
        const before = wasSaved ? last.take : this.deck.comparison.get()?.before;
        const isComparable = before && last.origin.request === origin.request;
        this.deck.replace(take, isComparable ? { before, after: take } : null);
    }
}
