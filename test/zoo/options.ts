import { InvalidArgumentError } from 'commander';

/** Parses a numeric option of the scripts that run the zoo. */
export function wholeNumber(min: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number from ${min}.`);
  };
}
