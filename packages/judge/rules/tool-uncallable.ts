import { allowed, passed, violated } from '../outcome.js';
import { cut } from '../text.js';
import type { Rule } from './rule.js';

export const toolUncallable: Rule<'tool-uncallable'> = {
  *calls(group) {
    // Only a tool's first probe counts: a host may set a tool aside after a bad result.
    const call = group.find(({ argumentsFit }) => argumentsFit);
    if (!call?.context) return;
    const { context, probe, error } = call;
    if (context.isFlawed) return yield allowed(call, 'its definition is flawed');
    if (context.needsTask) return yield allowed(call, 'it runs only as a task');
    if (call.calls.length > 0) return yield passed(call, 'it reached the server');
    if (context.mayBeGone) return yield allowed(call, 'the tool may be gone');
    if (call.followsBadResults) return yield allowed(call, 'bad results came before it');
    const message = `${cut(probe.tool)} is listed, but a call to it reached no server and ${error === undefined ? 'resolved' : `threw: ${error}`}`;
    if (call.outcome === 'accepted') return yield violated(call, ['not-sent'], message);
    yield violated(
      call,
      [
        context.onEarlierPage && 'earlier-page',
        context.onLaterPage && 'later-page',
        context.afterRefresh && 'after-refresh',
        context.sharesSchemaId && 'shared-id',
        context.declaresDialect && 'dialect',
        context.wasEdited && 'stale-validator',
        context.hasCompany && 'wrong-validator',
        context.amongOddNames && 'odd-name',
        context.hasOptionalDialect ? 'optional-dialect' : 'other',
      ],
      message,
    );
  },
};
