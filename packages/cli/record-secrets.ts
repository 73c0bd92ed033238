const SECRET_NAME =
  /(auth(orization)?|cookie|token|secret|password|passwd|key|credentials?|(^|[-_])pat)$/i;
/** A shorter value could be an ordinary word of a description. */
const MIN_LENGTH = 8;
const REDACTED = '[redacted]';

/** The values, among named ones, that look like credentials, and `Bearer x` also as `x`. */
export function secretsAmong(named: Iterable<[string, string | undefined]>): string[] {
  const values = [...named].flatMap(([name, value]) => (SECRET_NAME.test(name) && value) || []);
  const secrets = values.flatMap((value) => [value, value.replace(/^(Bearer|Basic|Token) +/i, '')]);
  return secrets
    .filter((secret) => secret.length >= MIN_LENGTH)
    .sort((a, b) => b.length - a.length);
}

/** A copy without the secrets, which a server may repeat in a description or a resource's URI. */
export function redacted<Value>(value: Value, secrets: string[]): { value: Value; count: number } {
  let count = 0;
  const clean = (text: string): string =>
    secrets.reduce((rest, secret) => rest.replaceAll(secret, () => (count++, REDACTED)), text);
  const visit = (part: unknown): unknown => {
    if (typeof part === 'string') return clean(part);
    if (typeof part !== 'object' || part === null) return part;
    if (Array.isArray(part)) return part.map(visit);
    return Object.fromEntries(
      Object.entries(part).map(([key, field]) => [clean(key), visit(field)]),
    );
  };
  return { value: visit(value) as Value, count };
}
