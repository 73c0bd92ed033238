export { holdOpenUntilClean } from './guard.js';
export { OWN_TREE, killTree } from './kill.js';
export { settlesWithin } from './settles-within.js';
export { makeTempFolder, removeFolder } from './temp-folder.js';
export { describeExit, forkTree, startTree, type Command, type ProcessTree } from './tree.js';
