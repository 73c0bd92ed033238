/** The words of a command line, split at spaces and quotes. */
export async function splitCommand(line: string): Promise<string[]> {
  // Not at the top: a CommonJS adapter `require`s this package, and string-argv allows only `import`.
  const { parseArgsStringToArgv } = await import('string-argv');
  return parseArgsStringToArgv(line);
}
