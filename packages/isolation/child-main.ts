// The process in which the client runs. The parent can kill it without losing the run.
import { installClock } from '#clock';
import { localRunner, type CaseRunner } from '#driver';
import { UsageError, messageOf } from '#model';
import { holdOpenUntilClean } from '#process';
import { ALARM_FD, type ChildReply, type ChildRequest } from './child-protocol.js';
import type { ClientSource } from './client-source.js';
import { startHeartbeat } from './heartbeat.js';
import { loadClient } from './load-client.js';
import { describeLoadError } from './load-error.js';
import { cpuMs } from './stall-clock.js';

const exit = process.exit.bind(process);
const send = process.send!.bind(process);
// Libraries that find `process.send` take this process for a worker of their own.
delete process.send;
const reply = (message: ChildReply): boolean => send(message, () => {});

holdOpenUntilClean(ALARM_FD);
const allowStall = startHeartbeat();
// Before the client loads, in case it keeps a timer function of its own.
installClock();
const crashes = new EventTarget();
let runner: CaseRunner | undefined;
let loading: ClientSource | undefined;
let running = false;

async function stop(): Promise<never> {
  await Promise.allSettled([runner?.stop()]);
  return exit(0);
}

async function answer(request: ChildRequest): Promise<ChildReply> {
  if (request.op === 'stop') return stop();
  if (request.op === 'load') {
    loading = request.source;
    // With nothing else to wait for, `beforeExit` shows an import that can never finish.
    process.channel?.unref();
    const client = await loadClient(request.source).finally(() => process.channel?.ref());
    runner = localRunner(client, { crashes });
    loading = undefined;
    return { type: 'loaded', client: runner.client };
  }
  allowStall(request.allowanceMs);
  const before = cpuMs();
  running = true;
  try {
    const result = await runner!.run(request.scenario, request.options);
    return { type: 'result', result, cpuMs: cpuMs() - before };
  } finally {
    running = false;
  }
}

function failLoading(error: unknown): void {
  const message =
    loading?.kind === 'file' ? describeLoadError(loading.path, error) : messageOf(error);
  reply({ type: 'error', message, usage: true });
}

function crash(error: unknown): void {
  if (loading) failLoading(error);
  else if (running) crashes.dispatchEvent(new CustomEvent('crash', { detail: error }));
  else reply({ type: 'crashed', message: messageOf(error) });
}

process.on('message', (request: ChildRequest) => {
  answer(request).then(reply, (error: unknown) => {
    // By name: an adapter can bring a second copy of pagewalk, with a class of its own.
    const usage = error instanceof Error && error.name === UsageError.name;
    const message = !usage && error instanceof Error ? error.stack : undefined;
    reply({ type: 'error', message: message ?? messageOf(error), usage });
  });
});
process.on('uncaughtException', crash);
process.on('unhandledRejection', crash);
process.once('beforeExit', () => {
  failLoading(new Error('it waits for a promise that nothing will settle'));
});
process.on('disconnect', () => void stop());
// Ctrl-C is the parent's to handle. On Windows it reaches this process too.
process.on('SIGINT', () => {});
