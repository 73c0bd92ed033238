import type { Match, Answer } from '#judge';
import {
  BoundedCache,
  INVALID_KINDS,
  isObject,
  scriptedResults,
  type Item,
  type Probe,
  type ProbeKind,
  type ServerScript,
  type Step,
} from '#model';
import { withContent } from '#server';
import { TEXT, resultsFor, structured } from './probe-results.js';
import { resultFits, toolValues, type ToolValues } from './tool-values.js';

type CallStep = Extract<Step, { do: 'call' }>;

const TWINS: ProbeKind[] = ['valid', 'wrong-type', 'handler'];
/** The last tool is the likeliest to wear another's validator. */
const LAST: ProbeKind[] = [...TWINS, 'other-schema'];
const THOROUGH: ProbeKind[] = [
  'valid',
  'odd-valid',
  'dialect-valid',
  ...INVALID_KINDS,
  'no-structured-content',
  'other-schema',
  'handler',
];
const UNLISTED_NAME = 'never_listed';

/** Adds whether the probe's values fit each definition of its tool. They were made for `ownKey`. */
function withFits(
  call: Omit<Probe, 'resultFits' | 'argumentsFit'>,
  byKey: Map<string, ToolValues>,
  ownKey: string,
): Probe {
  const probe: Probe = { ...call, resultFits: {}, argumentsFit: {} };
  for (const [key, values] of byKey) {
    // Dialects disagree on this value by design, so `fits` is in doubt; its own one is not.
    const isOwnDialect = call.kind.startsWith('dialect') && key === ownKey;
    const fits = isOwnDialect
      ? call.kind === 'dialect-valid'
      : resultFits(values, call.result.structuredContent);
    const argumentsFit = values.input.compiles ? values.input.fits(call.arguments) : undefined;
    if (fits !== undefined) probe.resultFits[key] = fits;
    const { structuredContent } = call.result;
    if (fits === false && key === ownKey && structuredContent !== undefined)
      probe.breaks = values.output.breaks(structuredContent);
    if (argumentsFit !== undefined) probe.argumentsFit[key] = argumentsFit;
  }
  return probe;
}

/** Generated cases draw on a few names, and nothing changes a probe. */
const plainProbes = new BoundedCache<Probe[]>(2000);

/** Makes the probes of one `call` step from the client's latest list. */
export class ProbeMaker {
  private readonly matches: Match[];

  constructor(
    private readonly answer: Answer,
    /** The list before it, if any. */
    private readonly earlier: Answer | undefined,
    private readonly scripts: ServerScript[],
    private readonly note: (reason: string) => void,
  ) {
    const usable = answer.perServer.filter(
      (entries) => !answer.refused || entries.match.is === 'exact',
    );
    this.matches = usable.flatMap((entries) => entries.matches);
  }

  *probesFor({ tool, probes, reverse }: CallStep): Generator<Probe> {
    const { matches } = this;
    const order = [...matches.keys()].filter(
      (index) => tool === undefined || matches[index]?.identity === tool,
    );
    if (tool !== undefined && order.length === 0)
      this.note('a step names a tool that the client did not list');
    for (const index of reverse ? order.toReversed() : order) {
      const match = matches[index] as Match;
      const { entry, items, log } = match;
      const editions = this.editionsOf(match);
      const isPlain = editions.length === 1 && items.every((item) => item.madeUp);
      // Made-up tools differ only in name and place, so the outer two stand for the rest.
      const usual =
        !isPlain || index === order[0] ? THOROUGH : index === order.at(-1) ? LAST : TWINS;
      const make = (): Probe[] =>
        this.probesOf(match, editions, index, probes ?? usual, probes !== undefined);
      const neighbour = usual === TWINS ? '' : `${usual.length}${this.neighbourOf(index)[0]?.key}`;
      const isReusable = isPlain && !probes && !this.scripts[log.server]?.handlers;
      const made = isReusable
        ? plainProbes.get(`${items[0]?.key}${neighbour}${entry.name}`, make)
        : make();
      yield* reverse ? made.toReversed() : made;
      // A run of bad results would excuse a client that refuses the next tool.
      if (!reverse && made.length > 2 && made[0]?.kind === 'valid') yield made[0];
    }
    // A list that is reported as incomplete does not say what the client no longer has.
    if (probes?.includes('unlisted') && !this.answer.refused) yield this.unlisted();
  }

  private neighbourOf(index: number): Item[] {
    return (this.matches[index + 1] ?? this.matches[index - 1])?.items ?? [];
  }

  /** Every definition that the tool has had so far. */
  private editionsOf({ log, identity, items }: Match): Item[] {
    if (log.versions.length === 1) return log.current.byIdentity.get(identity) ?? items;
    const all = [
      ...log.versions.flatMap((version) => version.byIdentity.get(identity) ?? []),
      ...items,
    ];
    return [...new Map(all.reverse().map((item) => [item.key, item])).values()].reverse();
  }

  private probesOf(
    match: Match,
    editions: Item[],
    index: number,
    kinds: ProbeKind[],
    withErrors: boolean,
  ): Probe[] {
    const { entry, log, identity: tool, items } = match;
    const { key } = items.at(-1) as Item;
    const byKey = new Map(editions.map((edition) => [edition.key, toolValues(edition)]));
    const own = byKey.get(key) ?? toolValues(items.at(-1) as Item);
    const { input, output } = own;
    const validArguments = input.compiles ? input.valid : {};
    if (!isObject(validArguments)) {
      this.note(
        `no valid arguments for an inputSchema: ${input.reason ?? 'it is not for an object'}`,
      );
      return [];
    }
    if (
      own.hasSchema &&
      output.compiles &&
      (output.valid === undefined || Object.keys(output.invalid).length === 0)
    ) {
      this.note(
        `no valid and invalid result for an outputSchema: ${output.reason ?? 'no value was found that breaks it'}`,
      );
    }
    const { handlers = {} } = this.scripts[log.server] ?? {};
    const scripted = Object.hasOwn(handlers, tool) ? scriptedResults(handlers[tool]) : [];
    const resultsOf = resultsFor(
      own,
      [...editions, ...this.neighbourOf(index)].filter((rival) => rival.key !== key),
      scripted.filter((result) => withErrors || result.isError !== true),
    );
    return kinds.flatMap((kind) => {
      const sent =
        kind === 'invalid-input'
          ? (input.invalid['wrong-type'] ?? input.invalid['missing-field'])
          : validArguments;
      if (!isObject(sent)) return [];
      const call = { kind, name: entry.name, server: log.server, tool, arguments: sent };
      return resultsOf(kind).map((result) =>
        withFits({ ...call, result: withContent(result) }, byKey, key),
      );
    });
  }

  /** A tool that has left the list if there is one, else a name that was never on it. */
  private unlisted(): Probe {
    const listed = new Set(this.matches.map(({ entry }) => entry.name));
    const gone = this.earlier?.perServer
      .flatMap((entries) => entries.matches)
      .find(
        ({ entry, log, identity }) =>
          !listed.has(entry.name) && !log.current.byIdentity.has(identity),
      );
    const values = gone && toolValues(gone.items[0] as Item);
    return {
      kind: 'unlisted',
      name: gone?.entry.name ?? UNLISTED_NAME,
      server: gone?.log.server ?? 0,
      tool: gone?.identity ?? UNLISTED_NAME,
      arguments: isObject(values?.input.valid) ? values.input.valid : {},
      result: structured(values?.output.valid)[0] ?? TEXT,
      resultFits: {},
      argumentsFit: {},
    };
  }
}
