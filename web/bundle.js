// Makes the page and the report, each one whole HTML document, and writes them as C++.
// Usage: node bundle.js OUTPUT.cpp
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { buildSync } from 'esbuild';

/** @param {string} entry */
function bundle(entry) {
    const { outputFiles } = buildSync({
        entryPoints: [entry],
        bundle: true,
        minify: true,
        write: false,
        target: ['chrome100', 'firefox100', 'safari15.4'],
    });
    return outputFiles.map((file) => file.text).join('');
}

const style = bundle('src/style/index.css');
const icon = encodeURIComponent(readFileSync('src/style/icon.svg', 'utf8'));
// A report is passed on, and the library's licence must go with it.
const licence = readFileSync('node_modules/wavesurfer.js/LICENSE', 'utf8');

/**
 * The policy lets only this one script run, whatever a name in a project may hold.
 * @param {{ entry: string, title: string, connect: string, body: string }} parts
 */
function documentOf({ entry, title, connect, body }) {
    const script = bundle(entry);
    const hash = createHash('sha256').update(script).digest('base64');
    const policy =
        `default-src 'none'; script-src 'sha256-${hash}'; style-src 'unsafe-inline'; ` +
        `img-src data:; connect-src ${connect}; base-uri 'none'; form-action 'none'`;
    return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<link rel="icon" href="data:image/svg+xml,${icon}">
<style>${style}</style>
</head>
<body>
<noscript>Segue needs JavaScript. Open this in a web browser.</noscript>
${body}
<script>${script}</script>
<!-- Includes wavesurfer.js.\n\n${licence}-->
</body>
</html>
`;
}

/**
 * As numbers, because some compilers limit the length of a string.
 * @param {string} name
 * @param {string} text
 */
function cppFunction(name, text) {
    const numbers = Buffer.from(text)
        .join(',')
        .replace(/.{90}\d*,/g, '$&\n');
    return `std::string_view ${name}() {
static const unsigned char bytes[] = {\n${numbers}};
return {reinterpret_cast<const char*>(bytes), sizeof bytes};
}\n`;
}

const page = documentOf({ entry: 'src/page.ts', title: 'Segue', connect: "'self'", body: '' });
const [beforeData = '', afterData = ''] = documentOf({
    entry: 'src/report.ts',
    title: 'Segue report',
    connect: "'none'",
    body: '<script id="data" type="application/json">\0</script>',
}).split('\0');

writeFileSync(
    process.argv[2] ?? 'assets.cpp',
    `#include "reports/page/assets.hpp"
namespace segue::assets {
${cppFunction('page', page)}
${cppFunction('reportBeforeData', beforeData)}
${cppFunction('reportAfterData', afterData)}
}\n`,
);
