import { readFileSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';

const rows = [
  ...readFileSync('docs/architecture.md', 'utf8').matchAll(/^\| `(\w+)` +\|[^|]+\|([a-z, ]+)\|$/gm),
];
const lower = rows.filter(([, name]) => readdirSync('packages').includes(name!));

test('the table has every package but the fronts', () => {
  expect([...lower.map(([, name]) => name!), 'kit', 'vitest', 'cli'].sort()).toEqual(
    readdirSync('packages').sort(),
  );
});

test.each(lower.map(([, name, allowed]) => [name!, allowed!]))(
  '%s imports only what the table allows',
  (name, allowed) => {
    const files = readdirSync(`packages/${name}`, { recursive: true, encoding: 'utf8' }).filter(
      (file) => file.endsWith('.ts'),
    );
    const imported = files.flatMap((file) =>
      [
        ...readFileSync(`packages/${name}/${file}`, 'utf8').matchAll(/(?:from |import\()'#(\w+)'/g),
      ].map(([, other]) => other),
    );
    expect([...new Set(imported)].filter((other) => !allowed.includes(other!))).toEqual([]);
  },
);
