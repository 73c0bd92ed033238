import type { RuleId } from '#model';
import { callMisrouted } from './call-misrouted.js';
import { catalogDuplicated } from './catalog-duplicated.js';
import { catalogIncomplete } from './catalog-incomplete.js';
import { catalogMixed } from './catalog-mixed.js';
import { catalogPhantom } from './catalog-phantom.js';
import { catalogRefused } from './catalog-refused.js';
import { catalogStale } from './catalog-stale.js';
import { clientCrashed } from './client-crashed.js';
import { clientHung } from './client-hung.js';
import { cursorAltered } from './cursor-altered.js';
import { definitionAltered } from './definition-altered.js';
import { invalidInputSent } from './invalid-input-sent.js';
import { invalidOutputAccepted } from './invalid-output-accepted.js';
import { partialExposed } from './partial-exposed.js';
import { relistStorm } from './relist-storm.js';
import type { Rule } from './rule.js';
import { toolMetadataLost } from './tool-metadata-lost.js';
import { toolUncallable } from './tool-uncallable.js';
import { unlistedToolCallable } from './unlisted-tool-callable.js';
import { validOutputRejected } from './valid-output-rejected.js';
import { walkUnbounded } from './walk-unbounded.js';

export const ALL_RULES: { [Id in RuleId]: Rule<Id> } = {
  'call-misrouted': callMisrouted,
  'catalog-duplicated': catalogDuplicated,
  'catalog-incomplete': catalogIncomplete,
  'catalog-mixed': catalogMixed,
  'catalog-phantom': catalogPhantom,
  'catalog-refused': catalogRefused,
  'catalog-stale': catalogStale,
  'client-crashed': clientCrashed,
  'client-hung': clientHung,
  'cursor-altered': cursorAltered,
  'definition-altered': definitionAltered,
  'invalid-input-sent': invalidInputSent,
  'invalid-output-accepted': invalidOutputAccepted,
  'partial-exposed': partialExposed,
  'relist-storm': relistStorm,
  'tool-metadata-lost': toolMetadataLost,
  'tool-uncallable': toolUncallable,
  'unlisted-tool-callable': unlistedToolCallable,
  'valid-output-rejected': validOutputRejected,
  'walk-unbounded': walkUnbounded,
};
