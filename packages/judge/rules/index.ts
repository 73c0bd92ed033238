import type { Rule } from '../rule.js';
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
import { toolMetadataLost } from './tool-metadata-lost.js';
import { toolUncallable } from './tool-uncallable.js';
import { unlistedToolCallable } from './unlisted-tool-callable.js';
import { validOutputRejected } from './valid-output-rejected.js';
import { walkUnbounded } from './walk-unbounded.js';

export const ALL_RULES: Rule[] = [
  callMisrouted,
  catalogDuplicated,
  catalogIncomplete,
  catalogMixed,
  catalogPhantom,
  catalogRefused,
  catalogStale,
  clientCrashed,
  clientHung,
  cursorAltered,
  definitionAltered,
  invalidInputSent,
  invalidOutputAccepted,
  partialExposed,
  relistStorm,
  toolMetadataLost,
  toolUncallable,
  unlistedToolCallable,
  validOutputRejected,
  walkUnbounded,
];
