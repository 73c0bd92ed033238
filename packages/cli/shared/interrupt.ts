import { constants } from 'node:os';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** npm passes Ctrl-C on to a process that the terminal has just told, so it comes twice at once. */
const ECHO_MS = 1000;

export interface Interrupt {
  signal: AbortSignal;
  /** What a shell reports for a process that this signal ended. */
  exitCode(): number;
}

/** The first signal aborts, so that the command can write what it has. A later one exits. */
export function watchInterrupt(): Interrupt {
  const controller = new AbortController();
  let first: { at: number; exitCode: number } | undefined;
  for (const name of SIGNALS) {
    process.on(name, () => {
      first ??= { at: performance.now(), exitCode: 128 + constants.signals[name] };
      if (performance.now() - first.at > ECHO_MS) process.exit(first.exitCode);
      controller.abort();
    });
  }
  return { signal: controller.signal, exitCode: () => first?.exitCode ?? 0 };
}
