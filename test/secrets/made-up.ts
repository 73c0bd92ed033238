// Made-up secrets, joined at run time so that no scanner finds one in this file.
const join = (...pieces: string[]) => pieces.join('');

export const KEY = join('q7Zp', '2mXv', '9Lk4', 'Rt8w', 'B3nd');
export const PASSWORD = join('s3c', 'r/t+', 'p@ss');
export const WORD = join('sword', 'fish');
/** Each is too regular to look random, so that only its format gives it away. */
export const GITHUB_TOKEN = join('gh', 'p_', 'madeup'.repeat(6));
export const AWS_KEY_ID = join('AK', 'IA', 'MADEUPMADEUPMADE');

export const base64 = (text: string) => Buffer.from(text).toString('base64');
export const withPassword = (scheme: string, password: string, rest: string) =>
  join(scheme, '://app:', encodeURIComponent(password), '@', rest);
