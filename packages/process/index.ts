export { OWN_TREE, killTree } from './kill.js';
export { settlesWithin } from './settles-within.js';
export { describeExit, forkTree, startTree, type Command, type ProcessTree } from './tree.js';
