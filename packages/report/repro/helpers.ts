import type { Code } from './code.js';

/** Small functions of the generated file. Each may use only those after it. */
const HELPERS: Record<string, string> = {
  cursorTo: `const cursorTo = (list, number) =>
  [...cursors].map(([key, at]) => [...JSON.parse(key), at]).findLast(([of, , at]) => of === list && at.number === number)?.[1];`,
  missingFrom: `const missingFrom = (entries, list, pages) => {
  const names = new Set(entries.map(nameOf));
  return itemsOf(list, pages).map(identityOf).filter((name) => !names.has(name));
};`,
  isVersion: `const isVersion = (entries, list, pages) =>
  entries.length === itemsOf(list, pages).length &&
  itemsOf(list, pages).every((item) => entries.some((entry) => isEntryOf(entry, item)));`,
  isEntryOf: `const isEntryOf = (entry, item) =>
  markerOf(entry) ? markerOf(entry) === markerOf(item) : identityOf(entry) === identityOf(item);`,
  nameOf: `// A host may rename an item, but it keeps the marker in the description.
const nameOf = (entry) => identityOf((markerOf(entry) && everyItem.find((item) => markerOf(item) === markerOf(entry))) ?? entry);`,
  markerOf: 'const markerOf = ({ description }) => /\\[pw:\\w+\\]/.exec(description)?.[0];',
  identityOf: 'const identityOf = (item) => item.uri ?? item.uriTemplate ?? item.name;',
  itemsOf: 'const itemsOf = (list, pages) => pages.flatMap((page) => page[list]);',
  attempt: `async function attempt(work) {
  try {
    const value = await work();
    if (value?.incomplete) throw new Error('incomplete');
    return { ok: true, value };
  } catch (error) {
    if (/^client\\.\\w+ is not a function/.test(error?.message)) stop(2, error.message);
    return { ok: false, error };
  }
}`,
  fault: 'const fault = (message) => stop(1, `FAULT: ${message}`);',
  stop: `function stop(status, message) {
  console.log(message);
  process.exit(status);
}`,
};

/** The helpers that `code` uses, directly or through each other. */
export function helpersFor(code: string, replacements: Record<string, string>): Code {
  let users = code;
  const needed: string[] = [];
  for (const [name, helper] of Object.entries({ ...HELPERS, ...replacements })) {
    if (!new RegExp(`\\b${name}\\b`).test(users)) continue;
    users += helper;
    needed.unshift(helper);
  }
  return needed;
}
