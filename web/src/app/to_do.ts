// The to-do list as the page has it: with cures to hear, apply and take back.
import { FindingsPanel } from '../check/findings_panel';
import { verdictTag } from '../check/verdicts';
import { loudnessCurveTab } from '../evidence/loudness_curve';
import { stemsTab } from '../evidence/stems';
import { type Finding, needsWork } from '../model/check';
import { commandLine } from '../ui/command_line';
import { openDialog } from '../ui/dialog';
import { actionButton, button, type Child, clipped, fill, h } from '../ui/dom';
import { baseName, counted } from '../ui/format';
import { icon } from '../ui/icons';
import { addCommands } from '../ui/keys';
import { diagnosticView } from '../ui/notices';
import { watch } from '../ui/value';
import type { Checker } from './checker';
import type { Fixer } from './fixer';
import { remember } from './memory';
import type { Parts } from './source_follower';
import { revealButton } from './wwise';

/** By id: those of findings whose acceptance was ended, to be offered if they are accepted again. */
const earlierReasons = new Map<string, string>();

function toggleAccepted(checker: Checker, finding: Finding): void {
    const check = checker.check.get();
    if (finding.accepted) {
        earlierReasons.set(finding.id, check?.reasons?.[finding.id] ?? '');
        checker.setAccepted(finding, false);
        return;
    }
    const placeholder = 'Why it may stay, for the rest of the team';
    const reason = h('input', { class: 'grow', 'aria-label': 'Reason', placeholder });
    reason.value = earlierReasons.get(finding.id) ?? '';
    const about = `It counts again if it grows worse. It is kept in ${baseName(check?.baseline ?? '')}.`;
    const row = h('div', 'bar', reason, h('button', 'primary', 'Accept'));
    const form = h('form', { class: 'accept', method: 'dialog' }, h('p', 'dim', about), row);
    const dialog = openDialog('Accept this finding', form);
    form.addEventListener('submit', (event) => {
        event.preventDefault();
        dialog.close();
        checker.setAccepted(finding, true, reason.value.trim());
    });
    reason.focus();
}

function actionsFor(
    { checker, loader }: Parts,
    fixer: Fixer,
    finding: Finding,
    hasGone: boolean,
): Child[] {
    const hear = (version: 'before' | 'after', text: string): HTMLElement =>
        button({}, () => loader.hear(version), icon('play'), text);
    const hearing = [
        finding.example !== '' && hear('before', hasGone ? 'Hear it as it was' : 'Hear it'),
        hasGone
            ? finding.example !== '' && hear('after', 'Hear it now')
            : finding.hasCureToHear && hear('after', 'Hear the cure'),
        h('span', 'grow'),
    ];
    if (hasGone || checker.check.get()?.isPartial) {
        return hearing;
    }
    const { advice, changes, accepted } = finding;
    const apply = { class: advice ? '' : 'primary', title: changes.join('\n') };
    return [
        ...hearing,
        ...revealButton(finding, checker.scope),
        finding.canBeAccepted &&
            actionButton(
                { title: 'A' },
                () => toggleAccepted(checker, finding),
                accepted ? 'Stop accepting' : 'Accept…',
            ),
        finding.canBeForced &&
            actionButton(apply, () => fixer.apply(finding), advice ? 'Apply anyway' : 'Apply'),
    ];
}

/** Whatever makes the list less than a check of all of the source as it is now. */
function standing({ checker, choices }: Parts): HTMLElement {
    const element = h('div', 'standing');
    const { check, isOutdated, failure, work } = checker;
    watch([check, isOutdated, failure, work.isRunning, choices.catalog], () => {
        const keys = checker.scope.split(',');
        const names = choices.catalog.get().objects.filter(([key]) => keys.includes(key));
        const only = `Only ${names.map(([, , name]) => name).join(', ') || 'a part'} was checked`;
        const rest = button('quiet', () => checker.start([]), 'Check the rest');
        const partial = work.isRunning.get() ? 'still checking' : 'stopped before its end';
        const failed = failure.get();
        fill(
            element,
            ...(check.get()
                ? [
                      checker.scope !== '' && h('div', 'bar', clipped(only, 'grow'), rest),
                      check.get()?.isPartial && verdictTag('not-judged', partial),
                      isOutdated.get() && verdictTag('warning', 'from before the last save'),
                      failed && diagnosticView(failed),
                  ]
                : []),
        );
    });
    return element;
}

function fixBar(checker: Checker, fixer: Fixer): HTMLElement {
    const element = h('div', 'bar fix-bar');
    watch([checker.check, fixer.lastFix], () => {
        const check = checker.check.get();
        const isWhole = check?.scope === '' && !check.isPartial;
        const ready = isWhole ? check.findings.filter((f) => needsWork(f) && !f.advice).length : 0;
        const last = fixer.lastFix.get();
        const title = 'Each verified cure, as far as they hold together';
        fill(
            element,
            last !== null &&
                actionButton(
                    { title: `Takes back the last fix: ${last}` },
                    () => fixer.undo(),
                    'Undo',
                ),
            (last !== null || ready > 1) && clipped(last ?? '', 'dim grow'),
            ready > 1 &&
                actionButton(
                    { title },
                    () => fixer.applyAll(),
                    `Apply all ${counted(ready, 'cure')}`,
                ),
        );
    });
    const outcome = h('div', { class: 'fix-outcome', role: 'log', 'aria-label': 'The last fix' });
    watch([fixer.outcome], () => {
        const last = fixer.outcome.get();
        fill(outcome, last && diagnosticView(last));
    });
    return h('div', {}, outcome, element);
}

function checkCommand({ check }: Checker): HTMLElement {
    const element = h('section');
    watch([check], () =>
        fill(
            element,
            h('h3', {}, 'The same in a terminal'),
            commandLine(check.get()?.command ?? ''),
        ),
    );
    return element;
}

export function toDoList(parts: Parts, fixer: Fixer): FindingsPanel {
    const { checker, loader, view } = parts;
    const panel = new FindingsPanel(
        {
            check: checker.check,
            placeholder: checker.placeholder,
            actionsFor: (finding, hasGone) => actionsFor(parts, fixer, finding, hasGone),
            showFinding: (finding, plays, seam) => {
                const id = seam?.id ?? finding?.example;
                loader.show('To do', id ? { id, finding: finding?.id } : null, plays);
            },
        },
        {
            onKey: () => view.set('To do'),
            evidence: (chosen) => [stemsTab(chosen, checker), loudnessCurveTab(chosen, loader)],
            aboveList: standing(parts),
            belowList: fixBar(checker, fixer),
            belowCoverage: checkCommand(checker),
        },
    );
    remember('finding', panel.chosenId);
    watch([panel.chosen, panel.fate, checker.isOutdated], () => {
        const finding = panel.chosen.get();
        const isOffered =
            finding?.hasCureToHear && checker.has(finding) && !checker.isOutdated.get();
        loader.cureOnOffer.set(isOffered ? { finding: finding.id, scope: checker.scope } : null);
    });
    const run = (): void => {
        const finding = panel.chosen.get();
        if (finding?.canBeAccepted && view.get() === 'To do' && checker.has(finding)) {
            toggleAccepted(checker, finding);
        }
    };
    addCommands('Check', [{ key: 'A', label: 'Accept the finding, or stop', run }]);
    return panel;
}
