export { RealCatalog } from './catalog.js';
export {
  corpus,
  corpusFor,
  namedCase,
  whyNotFor,
  type NamedCase,
  type Target,
} from './corpus/index.js';
export { featuresOf } from './features.js';
export { generatedCases, listings, scenarios } from './generate/arbitraries.js';
export { controlCase, neighboursOf } from './plain.js';
export { casesOn } from './isolating.js';
export { twinsOf, withFullPages } from './twins/index.js';
export { withoutEmptyPages } from './shrink/listings.js';
export { fastCheck } from './generate/fast-check.js';
