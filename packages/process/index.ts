export { holdOpenUntilClean } from './guard.js';
export { settlesWithin } from './settles-within.js';
export { makeTempFolder, removeFolder } from './temp-folder.js';
export { forkTree, startTree, type Command, type ProcessTree } from './tree.js';
