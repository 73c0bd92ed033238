import { UNPRINTABLE, safeText } from './text.js';

function quoteForPosix(word: string): string {
  if (/^[\w@+:,./-][\w@+:,./=-]*$/.test(word)) return word;
  if (safeText(word) === word) return `'${word.replaceAll("'", "'\\''")}'`;
  const asBytes = (text: string): string =>
    Buffer.from(text).toString('hex').replace(/../g, '\\x$&');
  // A quote as bytes cannot end the word, even in a shell that lacks $'...'.
  return `$'${word.replace(/['\\]/g, asBytes).replace(UNPRINTABLE, asBytes)}'`;
}

/** Right in PowerShell. Right in cmd.exe too unless a character needs `[char]`, which is inert there. */
function quoteForWindows(word: string): string {
  if (/^(--?[a-z-]+|[\w./\\][\w:./\\-]*)$/i.test(word)) return word;
  const asCodes = (text: string): string =>
    text.replace(/[^]/g, (unit) => `$([char]${unit.charCodeAt(0)})`);
  return `"${word.replace(/["“”„$`%!]/g, asCodes).replace(UNPRINTABLE, asCodes)}"`;
}

/** A command line to paste into the platform's shell. Every word stays one word, and text. */
export function quoteCommand(argv: string[], platform = process.platform): string {
  return argv.map(platform === 'win32' ? quoteForWindows : quoteForPosix).join(' ');
}
