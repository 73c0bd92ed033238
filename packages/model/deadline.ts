import { Script, createContext } from 'node:vm';

const RUN = new Script('work()');
let context: { work?: () => unknown } | undefined;

/** Runs synchronous work, and throws if it takes too long. Nothing else can stop a regular expression. */
export function within<Result>(timeout: number, work: () => Result): Result {
  context ??= createContext({});
  context.work = work;
  try {
    return RUN.runInContext(context, { timeout }) as Result;
  } finally {
    delete context.work;
  }
}
