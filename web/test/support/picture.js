/** Red, green and blue of the viewer's canvas: across in shares of its width, and down in pixels. */
export function pixelsOf(page, across, down) {
    return page.getByLabel('Waveform and lanes').evaluate(
        (canvas, [[from, to], [top, bottom]]) => {
            const { data } = canvas
                .getContext('2d')
                .getImageData(from * canvas.width, top, (to - from) * canvas.width, bottom - top);
            return Array.from({ length: data.length / 4 }, (_, i) => [
                ...data.slice(4 * i, 4 * i + 3),
            ]);
        },
        [across, down],
    );
}

/** Clicks the canvas at a share of its width, some pixels further on, and some pixels down. */
export async function clickPicture(page, share, right, down) {
    const { x, y, width } = await page.getByLabel('Waveform and lanes').boundingBox();
    await page.mouse.click(x + share * width + right, y + down);
}
