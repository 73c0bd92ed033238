import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseScenario } from '#model';

const pages = [
  'README.md',
  'CHANGELOG.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const unindented = (code) => code.trim().replace(/^[ \t]+/gm, '');

describe.each(pages)('%s', (page) => {
  const text = readFileSync(page, 'utf8');

  test('its code is part of a file that the tests run', () => {
    for (const [, file, code] of text.matchAll(
      /(?:<!-- file: (\S+) -->\n+)?```(?:ts|js|py|python)\n(.*?)```/gs,
    )) {
      expect(file, `no file is named for:\n${code}`).toBeDefined();
      expect(unindented(readFileSync(file!, 'utf8'))).toContain(unindented(code));
    }
    for (const [, json] of text.matchAll(/<!-- scenario -->\n+```json\n(.*?)```/gs))
      parseScenario(JSON.parse(json!), page);
  });

  test('its links lead somewhere', () => {
    const targets = [...text.matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) =>
      join(dirname(page), target!),
    );
    expect(targets.filter((target) => !existsSync(target))).toEqual([]);
  });
});
