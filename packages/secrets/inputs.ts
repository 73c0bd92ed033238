import { roleOf, roleOfVariable, type Role } from './names.js';

/** A text that the user handed to a program. */
export interface Input {
  /** Where it came from, without its value: `env:DB_PASS`, `arg:3`, `header:cookie`, `url:path`. */
  source: string;
  text: string;
  role: Role;
}

export function environmentInputs(): Input[] {
  return Object.entries(process.env).map(([name, text = '']) => ({
    source: `env:${name}`,
    text,
    role: roleOfVariable(name),
  }));
}

export function headerInputs(headers: Headers): Input[] {
  return [...headers].map(([name, text]) => ({
    source: `header:${name}`,
    text,
    role: roleOf(name),
  }));
}

export function urlInputs({ origin, pathname, search, hash }: URL): Input[] {
  const texts = {
    host: [origin],
    path: pathname.split('/'),
    query: (search + hash).split(/[?&#]/),
  };
  return Object.entries(texts).flatMap(([part, all]) =>
    all.map((text): Input => ({ source: `url:${part}`, text, role: 'unknown' })),
  );
}

const FLAG = /^(--[a-z]+(-[a-z]+)*|-[a-z])$/i;
/** What comes before the name of a package or script, as in `npx`, `pnpm dlx` or `uv run`. */
const RUNNER =
  /(^|[/\\])(node|tsx|deno|bunx?|p?np[mx]|yarn|python[\d.]*|uvx?|pipx|run|exec|dlx|tool)(\.exe)?$/;

/** The words of a command line. The program is `arg:0`. */
export function argumentInputs(words: string[]): Input[] {
  const script = words.findIndex((word) => !word.startsWith('-') && !RUNNER.test(word));
  return words.flatMap((word, index) => {
    const before = words[index - 1] ?? '';
    const named = before.startsWith('-') && !before.includes('=') ? roleOf(before) : 'unknown';
    if (FLAG.test(word) && named !== 'credential') return [];
    const isProgram = index === 0 || (index === script && !before.startsWith('--'));
    const role = named === 'unknown' && isProgram ? 'setting' : named;
    // A short option may have its value attached, as in `-pSECRET`.
    const texts = /^-[a-z]./i.test(word) ? [word, word.slice(2)] : [word];
    return texts.map((text) => ({ source: `arg:${index}`, text, role }));
  });
}
