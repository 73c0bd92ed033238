import { isDisputedMultiple } from './disputes.js';
import { FORMAT_SAMPLES } from './formats.js';
import { LIMITS } from './limits.js';
import type { Panel } from './panel.js';
import type { Shape } from './shape.js';

/** Numbers at, near and between the bounds, on both sides of them. */
export function numbersAround(shape: Shape): number[] {
  const lower = Math.max(...shape.numbers('minimum', 'exclusiveMinimum'));
  const upper = Math.min(...shape.numbers('maximum', 'exclusiveMaximum'));
  const bounds = [lower, upper].filter(Number.isFinite);
  const steps = shape.numbers('multipleOf').slice(0, 4);
  const anchors = [1, ...bounds];
  const strides = steps.length > 1 ? [...steps, steps.reduce((a, b) => a * b)] : steps;
  const near = [...strides, 1].flatMap((stride) =>
    anchors.flatMap((anchor) =>
      [0, 1, -1, 2, -2, 3, -3, 4, -4].map(
        (offset) => (Math.ceil(anchor / stride) + offset) * stride,
      ),
    ),
  );
  const between = bounds.flatMap((a) => bounds.map((b) => (a + b) / 2));
  const fractions = [...anchors.flatMap((a) => [a + 0.5, a - 0.5]), ...steps.map((s) => s * 1.5)];
  // Adding 0 turns -0, which JSON cannot carry, into 0.
  const tidy = (n: number): number => (Number.isInteger(n) ? n + 0 : Number(n.toPrecision(15)));
  return [...new Set([...near, ...between, ...fractions].map(tidy))].filter(Number.isFinite);
}

/** Whether a number is within the bounds and on the steps. */
export function suits(shape: Shape, value: number): boolean {
  const isMultiple = (step: number): boolean =>
    Number.isInteger(value / step) && !isDisputedMultiple(value, step);
  return (
    shape.numbers('minimum').every((bound) => value >= bound) &&
    shape.numbers('maximum').every((bound) => value <= bound) &&
    shape.numbers('exclusiveMinimum').every((bound) => value > bound) &&
    shape.numbers('exclusiveMaximum').every((bound) => value < bound) &&
    shape.numbers('multipleOf').every(isMultiple)
  );
}

function* rawNumbers(shape: Shape, integers: boolean, odd: boolean): Generator<number> {
  if (integers) yield odd ? 0 : 1;
  const around = numbersAround(shape);
  yield* around;
  // For arrays of unique items.
  const start = around.findLast((value) => Number.isInteger(value) && suits(shape, value));
  if (!integers || start === undefined) return;
  const [stride = 1] = shape.numbers('multipleOf');
  for (let count = 1; count <= LIMITS.members; count++) yield start + count * stride;
}

export function* numbers(shape: Shape, integers: boolean, odd: boolean): Generator<number> {
  for (const value of rawNumbers(shape, integers, odd)) {
    if (Number.isInteger(value) === integers && suits(shape, value)) yield value;
  }
}

function* rawStrings(shape: Shape, panel: Panel, odd: boolean): Generator<string> {
  const formatted = shape.all('format').flatMap((format) => FORMAT_SAMPLES.get(format) ?? []);
  if (odd && formatted.length === 0) yield '';
  yield* formatted;
  yield* ['text', 'other'];
  const examples = [...shape.all('default'), ...shape.all('examples').flat()];
  yield* examples.filter((example) => typeof example === 'string');
  const [least] = shape.range('Length');
  for (const repeats of new Set([2, 8, least, 2 * least])) {
    for (const source of shape.all('pattern')) yield* panel.pattern(source).samples(repeats);
  }
  // Lookaheads, which randexp skips, mostly ask for a mix of character classes.
  yield* ['Aa1!Bb2@', 'Aa1Bb2Cc', '1', 'A', ''];
  for (let count = 2; count <= LIMITS.members && !shape.all('pattern').length; count++) {
    yield `${count.toString(36)}t`;
  }
}

export function* strings(shape: Shape, panel: Panel, odd: boolean): Generator<string> {
  const [least, most] = shape.range('Length');
  if (least > Math.min(most, LIMITS.stringLength)) return;
  const patterns = shape.all('pattern').map((source) => panel.pattern(source));
  for (const raw of rawStrings(shape, panel, odd)) {
    const text = raw.padEnd(least, raw.at(-1) ?? 'x').slice(0, most);
    if (patterns.every((pattern) => pattern.test(text))) yield text;
  }
}
