/** Past this quotient, a rounding error can no longer be told from a remainder. */
const LARGEST_ROUNDED_QUOTIENT = 2 ** 40;

/** The number as JSON writes it: `digits` times ten to the `exponent`. */
function decimal(number: number): { digits: bigint; exponent: number } {
  const [mantissa = '', exponent] = number.toExponential().split('e');
  const [whole = '', fraction = ''] = mantissa.split('.');
  return { digits: BigInt(whole + fraction), exponent: Number(exponent) - fraction.length };
}

/** Divides in decimal, since in binary 1234567.89 is no multiple of 0.01. */
export function isMultipleOf(value: number, divisor: number): boolean {
  if (divisor === 0 || !Number.isFinite(value)) return false;
  if (value % divisor === 0) return true;
  // A server that computes 3 * 0.1 sends 0.30000000000000004.
  const quotient = Math.abs(value / divisor);
  const isRounded = Math.abs(quotient - Math.round(quotient)) < 4 * Number.EPSILON * quotient;
  if (isRounded && quotient < LARGEST_ROUNDED_QUOTIENT) return true;
  const [a, b] = [decimal(value), decimal(divisor)];
  const scale = (shift: number): bigint => 10n ** BigInt(Math.max(shift, 0));
  const shift = a.exponent - b.exponent;
  return (a.digits * scale(shift)) % (b.digits * scale(-shift)) === 0n;
}
