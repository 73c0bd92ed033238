import type { Rule } from '../rule.js';

export const clientCrashed: Rule = {
  event(event, at, { record, notes }) {
    if (event.type === 'answer') notes.exercised.add('client-crashed');
    if (event.type !== 'crashed') return;
    const what =
      event.cause === 'exit' ? 'The client exited' : 'The client threw an uncaught error';
    const list = [...record.open.values()].at(-1)?.event.list ?? record.logs[0]?.list ?? 'tools';
    notes.see('client-crashed', [event.cause], {
      message: `${what}: ${event.error}`,
      at,
      subject: { list },
    });
  },
};
