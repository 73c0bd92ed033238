import escapeHtml from 'escape-html';
import { STYLE } from './html-style.js';
import { safeText } from './text.js';

/** Any text as HTML text, fit for an element or a quoted attribute. */
export function htmlText(text: string): string {
  return escapeHtml(safeText(text));
}

/** `htmlText` for the kit's own sentences, in which backticks mark code. */
export function htmlProse(text: string): string {
  return htmlText(text).replace(/`([^`]+)`/g, '<code>$1</code>');
}

/** A table from headings and rows, all HTML already. */
export function htmlTable(headings: string[], rows: string[][]): string {
  const head = headings.map((heading) => `<th scope="col">${heading}</th>`).join('');
  const body = rows.map((cells) => `<tr><td>${cells.join('</td><td>')}</td></tr>`).join('\n');
  return `<table><thead><tr>${head}</tr></thead><tbody>\n${body}\n</tbody></table>`;
}

/** A coloured label. The tones are `pass`, `warn`, `fail` and `known`; any other is grey. */
export function htmlBadge(text: string, tone = text): string {
  return `<span class="badge ${htmlText(tone)}">${htmlText(text)}</span>`;
}

/** A self-contained page around `body`, which is HTML. It can load nothing and run nothing. */
export function htmlPage(title: string, body: string, extraStyle = ''): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${htmlText(title)}</title>
<style>${STYLE}${extraStyle}</style>
</head>
<body>
<main>
${body}
</main>
</body>
</html>
`;
}
