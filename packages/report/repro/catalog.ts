import { LIST_KINDS, madeUpDefinition, type Item, type ListKind } from '#model';
import { lines, literal, type Code } from './code.js';
import { itemsIn, versionsIn, type Plot, type Version } from './plot.js';

/** Made-up tools differ only in name and marker, so one function stands for them all. */
function toolFunction(): Code {
  const { inputSchema, outputSchema } = madeUpDefinition('tools', 'NAME');
  return [
    'const tool = (name, marker) => ({',
    '  name,',
    '  description: `${marker} Made up by pagewalk.`,',
    `  inputSchema: ${literal(inputSchema)},`,
    `  outputSchema: ${literal(outputSchema).replaceAll("'NAME'", 'name')},`,
    '});',
  ];
}

function itemCode(list: ListKind, { madeUp, identity, marker, definition }: Item): string {
  const isMadeUpTool = madeUp && list === 'tools';
  return isMadeUpTool ? `tool(${literal(identity)}, ${literal(marker)})` : literal(definition);
}

function versionCode({ name, list, pages }: Version, { modern }: Plot): Code {
  const repeatsCursor = new Set(pages.map((page) => page.next)).size < pages.length;
  const pageLines = pages.map(({ items, next, ttlMs, cacheScope }) => {
    const definitions = items.map((item) => itemCode(list, item));
    const oneLine = definitions.join(', ');
    const array =
      oneLine.length <= 100
        ? `[${oneLine}]`
        : lines(
            '[',
            definitions.map((definition) => `    ${definition},`),
            '  ]',
          );
    const fields = [
      `${list}: ${array}`,
      next !== undefined && `nextCursor: ${literal(next)}`,
      modern && `ttlMs: ${repeatsCursor ? 0 : ttlMs}, cacheScope: '${cacheScope}'`,
    ];
    return `  { ${fields.filter(Boolean).join(', ')} },`;
  });
  return [`const ${name} = [`, pageLines, '];'];
}

/** Every version of every list, as the results that the server sends. */
export function catalogCode(plot: Plot): Code {
  const tools = versionsIn(plot, 'tools').flatMap(itemsIn);
  const first = LIST_KINDS.flatMap((list) => versionsIn(plot, list).slice(0, 1));
  const fields = first.map(({ list, name }) => (list === name ? list : `${list}: ${name}`));
  return [
    '// What the server lists, page by page.',
    tools.some((item) => item.madeUp) && toolFunction(),
    [...plot.versions.values()].map((version) => versionCode(version, plot)),
    `const catalog = { ${fields.join(', ')} };`,
  ];
}
