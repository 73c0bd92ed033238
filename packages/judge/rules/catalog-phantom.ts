import type { Rule } from '../rule.js';
import { some } from '../verdict.js';

export const catalogPhantom: Rule = {
  answer({ op, list, refused, unmatched, at }, { notes }) {
    if (op !== 'list' || refused) return;
    notes.exercised.add('catalog-phantom');
    if (unmatched.length === 0) return;
    const message = `The list of ${list} has ${some(unmatched.map((entry) => entry.name))}, which no server served.`;
    notes.see('catalog-phantom', ['never-served'], { message, at, subject: { list } });
  },
};
