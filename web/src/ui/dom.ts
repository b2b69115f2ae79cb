/** A string is always text, never markup. False, null and undefined are left out. */
export type Child = Node | string | false | null | undefined;

type Attributes = Record<string, string | number | boolean | undefined>;

function present(children: Child[]): (Node | string)[] {
    return children.filter((child): child is Node | string => Boolean(child));
}

/** Makes an element. A string in place of the attributes is its class. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
    tag: Tag,
    attributes: Attributes | string = {},
    ...children: Child[]
): HTMLElementTagNameMap[Tag] {
    const element = document.createElement(tag);
    const all = typeof attributes === 'string' ? { class: attributes } : attributes;
    for (const [name, value] of Object.entries(all)) {
        if (value !== undefined && (value !== false || name.startsWith('aria-'))) {
            element.setAttribute(name, String(value));
        }
    }
    element.append(...present(children));
    return element;
}

/** Replaces the children. The focus moves to the new element that has the old one's label. */
export function fill(parent: HTMLElement, ...children: Child[]): void {
    const focused = parent.contains(document.activeElement) ? document.activeElement : null;
    const label = focused?.getAttribute('aria-label');
    parent.replaceChildren(...present(children));
    if (label && !focused?.isConnected) {
        parent.querySelector<HTMLElement>(`[aria-label="${CSS.escape(label)}"]`)?.focus();
    }
}

export function button(
    attributes: Attributes | string,
    onClick: () => void,
    ...children: Child[]
): HTMLButtonElement {
    const element = h('button', attributes, ...children);
    element.type = 'button';
    element.addEventListener('click', onClick);
    return element;
}

/** For what must not be done twice. The second half of a double click may fall on a new button. */
export function actionButton(
    attributes: Attributes | string,
    onClick: () => void,
    ...children: Child[]
): HTMLButtonElement {
    const element = h('button', attributes, ...children);
    element.type = 'button';
    element.addEventListener('click', (event) => event.detail < 2 && onClick());
    return element;
}

export function textInput(
    attributes: Attributes,
    value: string,
    onInput: (text: string) => void,
): HTMLInputElement {
    const input = h('input', { spellcheck: 'false', autocomplete: 'off', ...attributes });
    input.value = value;
    input.addEventListener('input', () => onInput(input.value));
    return input;
}

/** As if the user had. */
export function emptyField(field: HTMLInputElement): void {
    if (field.value !== '') {
        field.value = '';
        field.dispatchEvent(new Event('input'));
    }
}

export type Choice = readonly [value: string, label: string];

/** A value that is not among the choices is added to them, so that none is lost from sight. */
export function select(
    label: string,
    choices: Choice[],
    value: string,
    onChange: (value: string) => void,
): HTMLSelectElement {
    const all: Choice[] = choices.some(([v]) => v === value)
        ? choices
        : [...choices, [value, value]];
    const options = all.map(([v, text]) => h('option', { value: v }, text));
    const element = h('select', { 'aria-label': label }, ...options);
    element.value = value;
    element.addEventListener('change', () => onChange(element.value));
    return element;
}

/** One line that ends in an ellipsis where it does not fit, and shows whole on hover. */
export function clipped(text: string, classes = ''): HTMLElement {
    return h('span', { class: `clipped ${classes}`, title: text }, text);
}

/** The same with the ellipsis further in, for names that differ only in how they end. */
export function clippedInside(text: string): HTMLElement {
    const cut = text.length > 12 ? text.search(/.{7}$/su) : text.length;
    const parts = [h('span', 'clipped', text.slice(0, cut)), h('span', {}, text.slice(cut))];
    return h('span', { class: 'clipped-inside', title: text }, ...parts);
}

export function setPressed(element: HTMLElement, pressed: boolean): void {
    element.setAttribute('aria-pressed', String(pressed));
}

export function emptyState(title: string, hint: string, ...more: Child[]): HTMLElement {
    return h('div', 'empty', h('strong', {}, title), h('p', {}, hint), ...more);
}
