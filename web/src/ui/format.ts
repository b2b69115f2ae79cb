/** "1:04.000", or "1:02:03.500" from an hour on. */
export function formatTime(seconds: number, decimals = 3): string {
    const scale = 10 ** decimals;
    const rounded = Math.round(Math.max(0, seconds) * scale) / scale;
    const minutes = Math.floor(rounded / 60);
    const rest = (rounded - minutes * 60)
        .toFixed(decimals)
        .padStart(decimals ? decimals + 3 : 2, '0');
    return minutes < 60
        ? `${minutes}:${rest}`
        : `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, '0')}:${rest}`;
}

export function counted(count: number, noun: string): string {
    return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

export function sentence(text: string): string {
    return text.charAt(0).toUpperCase() + text.slice(1);
}

/** The last part of a file's path or of an object's. */
export function baseName(path: string): string {
    return path.split(/[\\/]/).filter(Boolean).at(-1) ?? path;
}

/** "Originals/A.wav: \Music\A: is missing", with the last part of each path alone. */
export function withShortPaths(line: string): string {
    const parts = line.split(': ');
    return parts.map((part, i) => (i + 1 < parts.length ? baseName(part) : part)).join(': ');
}

const collator = new Intl.Collator('en', { numeric: true });

/** "Theme 2" comes before "Theme 10". */
export function compareNames(a: string, b: string): number {
    return collator.compare(a, b);
}
