import type { Match, View } from '#judge';
import {
  BoundedCache,
  INVALID_KINDS,
  isObject,
  type Item,
  type Json,
  type JsonObject,
  type Probe,
  type ProbeKind,
  type ServerScript,
  type Step,
} from '#model';
import { withContent } from '#server';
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

const TEXT: JsonObject = { content: [{ type: 'text', text: 'ok' }] };
const FAILED: JsonObject = { isError: true, content: [{ type: 'text', text: 'The tool failed.' }] };
const structured = (value: Json | undefined): JsonObject[] =>
  value === undefined ? [] : [{ structuredContent: value }];

/** Values on which a tool and a rival disagree, so that the rival's validator in its slot shows. */
function tellingApart(own: ToolValues, rivals: Item[]): JsonObject[] {
  return rivals.flatMap((rival) => {
    const { output } = toolValues(rival);
    const onlyTheirs = [output.valid, output.oddValid].find(
      (value) => value !== undefined && resultFits(own, value) === false,
    );
    const onlyOurs = Object.values(output.invalid).find(
      (value) => isObject(value) && resultFits(own, value),
    );
    return [...structured(onlyTheirs), ...structured(onlyOurs)];
  });
}

/** Generated cases draw on a few names, and nothing changes a probe. */
const plainProbes = new BoundedCache<Probe[]>(2000);

/** Makes the probes of one `call` step from the client's latest list. */
export class ProbeMaker {
  private readonly matches: Match[];

  constructor(
    view: View,
    /** The latest list before it that had other entries, if any. */
    private readonly earlier: View | undefined,
    private readonly scripts: ServerScript[],
    private readonly note: (reason: string) => void,
  ) {
    const usable = view.shares.filter((share) => !view.refused || share.standing.is === 'whole');
    this.matches = usable.flatMap((share) => share.matches);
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
      const isPlain = items.every((item) => item.madeUp) && this.editionsOf(match).length === 1;
      // Made-up tools differ only in name and place, so the outer two stand for the rest.
      const usual =
        !isPlain || index === order[0] ? THOROUGH : index === order.at(-1) ? LAST : TWINS;
      const make = (): Probe[] =>
        this.probesOf(match, index, probes ?? usual, probes !== undefined);
      const neighbour = usual === TWINS ? '' : `${usual.length}${this.neighbourOf(index)[0]?.key}`;
      const isReusable = isPlain && !probes && !this.scripts[log.server]?.handlers;
      const made = isReusable
        ? plainProbes.get(`${items[0]?.key}${neighbour}${entry.name}`, make)
        : make();
      yield* reverse ? made.toReversed() : made;
      // A run of bad results would excuse a client that refuses the next tool.
      if (!reverse && made.length > 2 && made[0]?.kind === 'valid') yield made[0];
    }
    if (probes?.includes('unlisted')) yield this.unlisted();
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

  private probesOf(match: Match, index: number, kinds: ProbeKind[], withErrors: boolean): Probe[] {
    const item = match.items.at(-1) as Item;
    const editions = this.editionsOf(match).map((edition) => ({
      edition,
      values: toolValues(edition),
    }));
    const own =
      editions.find(({ edition }) => edition.key === item.key)?.values ?? toolValues(item);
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
    const valid = !output.compiles
      ? structured({ value: 1 })
      : own.hasSchema
        ? structured(output.valid)
        : [TEXT];

    const resultsOf = (kind: ProbeKind): JsonObject[] => {
      if (kind === 'valid' || kind === 'invalid-input') return valid;
      if (kind === 'odd-valid') return structured(output.oddValid);
      if (kind === 'dialect-valid') return structured(output.dialectValid);
      if (kind === 'no-structured-content') return own.hasSchema && output.compiles ? [TEXT] : [];
      if (kind === 'handler')
        return this.handlerOf(match).filter((result) => withErrors || result.isError !== true);
      if (kind === 'unlisted') return [];
      if (kind === 'other-schema') {
        const neighbour = this.neighbourOf(index);
        return tellingApart(
          own,
          [...editions.map(({ edition }) => edition), ...neighbour].filter(
            ({ key }) => key !== item.key,
          ),
        );
      }
      if (kind !== 'error' && kind !== 'error-with-payload')
        return structured(output.invalid[kind]);
      const payload = kind === 'error' ? [{}] : structured(Object.values(output.invalid)[0]);
      return [...valid, ...payload].map((result) => ({ ...result, ...FAILED }));
    };

    return kinds.flatMap((kind) => {
      const sent =
        kind === 'invalid-input'
          ? (input.invalid['wrong-type'] ?? input.invalid['missing-field'])
          : validArguments;
      if (!isObject(sent)) return [];
      return resultsOf(kind).map((result): Probe => {
        const { entry, log, identity } = match;
        const probe: Probe = {
          kind,
          name: entry.name,
          server: log.server,
          tool: identity,
          arguments: sent,
          result: withContent(result),
          resultFits: {},
          argumentsFit: {},
        };
        for (const { edition, values } of editions) {
          // Dialects disagree on this value by design, so `fits` is in doubt; its own one is not.
          const isOwnDialect = kind.startsWith('dialect') && edition.key === item.key;
          const fits = isOwnDialect
            ? kind === 'dialect-valid'
            : resultFits(values, result.structuredContent);
          const argumentsFit = values.input.compiles ? values.input.fits(sent) : undefined;
          if (fits !== undefined) probe.resultFits[edition.key] = fits;
          if (argumentsFit !== undefined) probe.argumentsFit[edition.key] = argumentsFit;
        }
        return probe;
      });
    });
  }

  private handlerOf({ log, identity }: Match): JsonObject[] {
    const { handlers } = this.scripts[log.server] ?? {};
    return handlers && Object.hasOwn(handlers, identity) ? [handlers[identity] as JsonObject] : [];
  }

  /** A tool that has left the list if there is one, else a name that was never on it. */
  private unlisted(): Probe {
    const listed = new Set(this.matches.map(({ entry }) => entry.name));
    const gone = this.earlier?.shares
      .flatMap((share) => share.matches)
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
