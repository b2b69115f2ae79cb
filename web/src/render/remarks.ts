import type { Choices } from '../app/choices';
import { diagnostic } from '../model/diagnostic';
import { removePart } from '../model/script';
import { actionButton, fill, h } from '../ui/dom';
import { diagnosticView } from '../ui/notices';
import { watch } from '../ui/value';
import type { Deck } from '../viewer/deck';
import type { Order } from './order';

/** Of a take's messages, those that a change of the script or of the log answers. */
const kindsAboutScript = ['not-heard', 'muted', 'change-after-end', 'out-of-range', 'log-start'];

/** Where the script does not do what it seems to. */
export function scriptRemarks(choices: Choices, order: Order, deck: Deck): HTMLElement {
    const element = h('div', {
        class: 'remarks',
        role: 'group',
        'aria-label': 'Remarks on the script',
    });
    let shown = '';
    watch([order.description, deck.take, deck.tracks], () => {
        const passage = deck.take.get()?.passage;
        const leftOut = order.description.get()?.leftOut ?? [];
        const ofTake = (passage?.diagnostics ?? [])
            .filter(
                ({ kind, file }) =>
                    kindsAboutScript.includes(kind) || (kind === 'unknown-name' && file),
            )
            .map((remark) => ({
                ...remark,
                object: remark.kind === 'out-of-range' ? remark.object : '',
            }));
        const isTooShort =
            choices.script.get().length !== '' &&
            passage?.marks.some((mark) => mark.isSeam) === false &&
            passage.clips.some((clip) => clip.span[1] >= passage.span[1]);
        const { muted, soloed } = deck.tracks.get();
        const hasMutes = muted.length + soloed.length > 0;
        const all = JSON.stringify([leftOut, ofTake, isTooShort, hasMutes]);
        if (all === shown) {
            return;
        }
        shown = all;
        const action = (text: string, edit: Parameters<Choices['editScript']>[0]): HTMLElement =>
            actionButton('quiet', () => choices.editScript(edit), text);
        fill(
            element,
            ...leftOut.map((part) =>
                diagnosticView(
                    part.reason,
                    action('Remove', (script) => removePart(script, part)),
                ),
            ),
            ...ofTake.map((remark) => diagnosticView(remark)),
            hasMutes &&
                diagnosticView(
                    diagnostic(
                        'note',
                        "the lanes' mutes and solos are not rendered",
                        'stems have each track alone',
                    ),
                ),
            isTooShort &&
                diagnosticView(
                    diagnostic('note', 'no seam falls within this length'),
                    action('Play it whole', (script) => (script.length = '')),
                ),
        );
    });
    return element;
}
