import type { ListKind } from '#model';

export type IncompleteReason =
  | 'too-many-pages'
  | 'too-many-items'
  | 'too-many-bytes'
  | 'timed-out'
  | 'aborted'
  | 'page-failed'
  | 'malformed-page'
  | 'cursor-expired'
  | 'duplicate'
  | 'identity-changed'
  | 'kept-changing';

/** Why a walk ended early. Its message quotes neither a cursor nor the server; `cause` may. */
export class WalkFailure extends Error {
  constructor(
    readonly reason: IncompleteReason,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** Discovery did not reach the end of a list, and published nothing. */
export class IncompleteCatalogError extends Error {
  override name = 'IncompleteCatalogError';
  readonly reason: IncompleteReason;

  constructor(
    readonly kind: ListKind,
    failure: WalkFailure,
    /** Whether an earlier, complete list is still in use. */
    readonly keptPrevious: boolean,
  ) {
    const outcome = keptPrevious ? 'The last complete list stays in use' : 'Nothing is listed';
    super(`Incomplete ${kind} list: ${failure.message}. ${outcome}.`, { cause: failure.cause });
    this.reason = failure.reason;
  }
}

export type CallRefusal =
  | 'unknown-tool'
  | 'excluded-tool'
  | 'task-required'
  | 'invalid-schema'
  | 'invalid-arguments'
  | 'invalid-result';

/** The registry refused a call. Only with `invalid-result` has the tool run. */
export class ToolCallError extends Error {
  override name = 'ToolCallError';

  constructor(
    readonly tool: string,
    readonly reason: CallRefusal,
    detail: string,
  ) {
    super(`Tool ${JSON.stringify(tool)}: ${detail}`);
  }
}
