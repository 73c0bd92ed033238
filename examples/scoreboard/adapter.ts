// Any column of the scoreboard as an adapter file, chosen by the variable SCOREBOARD_CLIENT.
import { contenderOf } from './contenders.js';

export default await contenderOf(process.env.SCOREBOARD_CLIENT).load();
