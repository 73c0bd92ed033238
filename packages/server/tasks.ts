import { ERROR_CODES, type JsonObject } from '#model';
import type { Request } from './link.js';
import type { ServerState } from './state.js';

/** The engine has no clock, and its tasks are done at once. */
const TIME = '2025-11-25T00:00:00.000Z';

function finishedTask(taskId: string): JsonObject {
  return { taskId, status: 'completed', createdAt: TIME, lastUpdatedAt: TIME, ttl: null };
}

export function startTask(state: ServerState, result: JsonObject): JsonObject {
  const taskId = `task-${state.taskResults.size + 1}`;
  state.taskResults.set(taskId, result);
  return { task: finishedTask(taskId) };
}

/** Answers `tasks/get` and `tasks/result`. */
export function serveTask(state: ServerState, request: Request): void {
  const { taskId } = request.params;
  const result = typeof taskId === 'string' && state.taskResults.get(taskId);
  if (!result) return request.fail(ERROR_CODES.invalidParams, 'Unknown task');
  if (request.method === 'tasks/get') return request.answer(finishedTask(taskId));
  request.answer({ ...result, _meta: { 'io.modelcontextprotocol/related-task': { taskId } } });
}
