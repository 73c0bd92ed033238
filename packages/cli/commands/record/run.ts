import { LISTS, LIST_KINDS, UsageError } from '#model';
import { record, type Recording, type RecordingOptions } from '#recorder';
import { MAX_FILE_BYTES, renderScenario, safeText } from '#report';
import { watchInterrupt } from '../../shared/interrupt.js';
import { STDOUT, checkOutputs, checkReplacing } from '../../shared/outputs.js';
import { writeOutput } from '../../shared/publish.js';

export interface RecordOptions extends RecordingOptions {
  out: string;
  force?: true;
}

function checkOut({ out, force }: RecordOptions): void {
  checkOutputs([{ option: '--out', path: out }], []);
  checkReplacing(out, force);
}

function save(text: string, options: RecordOptions): void {
  if (Buffer.byteLength(text) > MAX_FILE_BYTES) {
    throw new UsageError(`the recording would pass the limit of ${MAX_FILE_BYTES / 2 ** 20} MiB`);
  }
  checkOut(options); // again, because the file may have appeared meanwhile
  writeOutput(options.out, text);
}

function summaryOf({ scenario, missing }: Recording): string[] {
  return LIST_KINDS.flatMap((list) => {
    if (missing.includes(list)) return `${list}: left out, the server has no ${LISTS[list].method}`;
    const pages = scenario[list]?.pages;
    if (!pages) return [];
    const count = pages.reduce((sum, page) => sum + page.items.length, 0);
    return `${list}: ${count} on ${pages.length} ${pages.length === 1 ? 'page' : 'pages'}`;
  });
}

/** Records a server, and returns the exit code. */
export async function runRecord(words: string[], options: RecordOptions): Promise<number> {
  checkOut(options);
  const interrupt = watchInterrupt();
  try {
    const recording = await record(words, options, interrupt.signal);
    save(renderScenario(recording.scenario), options);
    const where = options.out === STDOUT ? '' : ` in ${safeText(options.out)}`;
    process.stderr.write(`${[`Recorded${where}:`, ...summaryOf(recording)].join('\n  ')}\n`);
    return 0;
  } catch (error) {
    if (interrupt.signal.aborted) return interrupt.exitCode();
    throw error;
  }
}
