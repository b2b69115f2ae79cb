import { type Finding, verdictOf } from '../model/check';
import { commandLine } from '../ui/command_line';
import { type Child, h } from '../ui/dom';
import { baseName, sentence, withShortPaths } from '../ui/format';
import { placeOf } from '../ui/notices';
import { verdictTag } from './verdicts';

/** Whether the latest check still has a finding, and if not, why. */
export type Fate = 'stands' | 'mended' | 'unheard';

const mostDetails = 200;

function fact(term: string, text: string, ...more: Child[]): Child[] {
    return text ? [h('dt', {}, term), h('dd', {}, text, ...more)] : [];
}

/** What a reader found wrong with a file or an object is said of it, as in "is missing". */
export function headlineOf({ message, kind, file, object, example }: Finding): string {
    const subject = baseName(/-media$|^lfs-/.test(kind) ? file : object);
    return example || message.includes(subject) ? sentence(message) : `${subject}: ${message}`;
}

function cureFact({ cure, cureVerified, advice, changes }: Finding): Child[] {
    const doubt = changes.length > 0 && advice && h('p', 'dim', `Advice only: ${advice}.`);
    const verified = cureVerified && verdictTag('clean', 'verified by rendering');
    return fact('Cure', sentence(cure), ' ', verified, doubt);
}

export function findingCard(
    finding: Finding,
    fate: Fate,
    reason: string,
    actions: Child[],
): Child[] {
    const { property, value, object } = finding;
    const tag = {
        stands: verdictTag(verdictOf(finding)),
        mended: verdictTag('clean', 'mended: the last check no longer finds this'),
        unheard: verdictTag('error', 'not mended: its music can no longer be judged'),
    }[fate];
    const where = [baseName(object), property && value && `${property}: ${value}`];
    const facts = h(
        'dl',
        {},
        ...cureFact(finding),
        ...fact('Accepted', finding.accepted ? reason : ''),
        ...fact(fate === 'stands' ? 'Now' : 'Was', where.filter(Boolean).join(' · ')),
        ...fact('Measured', finding.measurement),
    );
    return [
        h(
            'div',
            'scrolls',
            h('div', 'bar', tag, h('span', 'dim', finding.kind.replaceAll('-', ' '))),
            h('h2', {}, headlineOf(finding)),
            facts,
        ),
        h('div', 'bar actions', ...actions),
    ];
}

export function findingDetails(finding: Finding): Child[] {
    const { changes, details, command } = finding;
    const lines = (texts: string[]): Child[] =>
        texts.map((text) => h('p', { class: 'detail', title: text }, withShortPaths(text)));
    return [
        changes.length > 0 && h('h3', {}, 'The cure changes'),
        ...lines(changes),
        h(
            'dl',
            {},
            ...fact('Object', finding.object),
            ...fact('Rule', finding.rule),
            ...fact('File', placeOf(finding)),
        ),
        ...lines(details.slice(0, mostDetails)),
        details.length > mostDetails && h('p', 'detail', 'segue check --json lists the rest.'),
        command !== '' && commandLine(command),
    ];
}
