export {
  argumentInputs,
  environmentInputs,
  headerInputs,
  urlInputs,
  type Input,
} from './inputs.js';
export { hidePaths } from './paths.js';
export { scan } from './scanner.js';
export { labelledSecrets, randomWords } from './shapes.js';
export { hide, type Span } from './spans.js';
export { suspectsAmong, type Suspect } from './suspects.js';
