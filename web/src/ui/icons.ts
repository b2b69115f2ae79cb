// Strokes on a 16 by 16 grid. Fonts differ too much between systems to draw these.
const strokes = {
    logo: 'M1 8h1.5M4 5v6M6.5 2.5v11M9.5 6v4M12 4v8M14.5 7v2',
    play: 'M5 3l8 5-8 5z',
    stop: 'M4 4h8v8H4z',
    previous: 'M4 3.5v9M12 3.5L6.5 8l5.5 4.5z',
    next: 'M12 3.5v9M4 3.5L9.5 8 4 12.5z',
    again: 'M3.2 6.5A5 5 0 1 1 3.5 10M3 3v3.5h3.5',
    loop: 'M3 7.5V7a2.5 2.5 0 0 1 2.5-2.5H13l-2-2M13 8.5V9a2.5 2.5 0 0 1-2.5 2.5H3l2 2',
    plus: 'M8 3.5v9M3.5 8h9',
    minus: 'M3.5 8h9',
    fit: 'M2 4v8M14 4v8M4.5 8h7M6.5 6l-2 2 2 2M9.5 6l2 2-2 2',
    samples: 'M3 8V5M6.3 8V2.5M9.7 8v3.5M13 8v5M1.5 8h13',
    spectrogram: 'M2 3.5h4M9 3.5h2M2 6.5h2M6.5 6.5H14M2 9.5h8M12.5 9.5H14M2 12.5h12',
    close: 'M4.5 4.5l7 7M11.5 4.5l-7 7',
    copy: 'M6 6h7v7H6zM3 10V3h7',
    collapsed: 'M6.5 4.5L10 8l-3.5 3.5',
    expanded: 'M4.5 6.5L8 10l3.5-3.5',
    folder: 'M2 4h4.5L8 5.5h6V12H2z',
    file: 'M4 2.5h5l3 3v8H4zM9 2.5v3h3',
    keyboard: 'M1.5 4h13v8h-13zM4.5 6.7h.1M8 6.7h.1M11.5 6.7h.1M5 9.5h6',

    event: 'M9 2L4 9h4l-1 5 5-7H8z',
    switch: 'M2 8h4l3-4h5M6 8l3 4h5',
    playlist: 'M3 4h10M3 8h10M3 12h6',
    segment: 'M2.5 4.5h11v7h-11zM5.5 4.5v7',
    blend: 'M2 12L14 4M2 4l12 8',
    random: 'M3 3h10v10H3zM6 6h.1M10 10h.1M8 8h.1',
    sound: 'M3 7v2M5.5 4.5v7M8 6v4M10.5 3v10M13 7v2',

    error: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M6 6l4 4M10 6l-4 4',
    warning: 'M8 2.5L14 13H2zM8 6.5v3M8 11.3v.1',
    note: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M8 7.5V11M8 5.2v.1',
    clean: 'M3.5 8.5l3 3 6-7',
    accepted: 'M3 3h10v10H3zM5.5 8.2l2 2 3-4',
    'not-judged': 'M5.5 6a2.5 2.5 0 1 1 3.8 2.1C8.5 8.6 8 9 8 10M8 12.5v.1',
};

export type IconName = keyof typeof strokes;

/** For a canvas. */
export function pathOfIcon(name: IconName): Path2D {
    return new Path2D(strokes[name]);
}

export function icon(name: IconName): SVGElement {
    const namespace = 'http://www.w3.org/2000/svg';
    const path = document.createElementNS(namespace, 'path');
    path.setAttribute('d', strokes[name]);
    const svg = document.createElementNS(namespace, 'svg');
    svg.setAttribute('viewBox', '0 0 16 16');
    svg.setAttribute('class', `icon icon-${name}`);
    svg.setAttribute('aria-hidden', 'true');
    svg.append(path);
    return svg;
}
