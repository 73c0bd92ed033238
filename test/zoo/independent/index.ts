// Three code bases that were written from the specification and the manual alone, with the waits
// and caps of real clients. They share no code with the rest of the zoo, or with each other.
import * as http from './http/index.js';
import * as jsonRpc from './json-rpc/index.js';
import * as sdkHost from './sdk-host/index.js';

export const independentClients = [jsonRpc, sdkHost, http].flatMap((base) => base.rightClients);
export const independentBugs = [jsonRpc, sdkHost, http].flatMap((base) => base.bugs);
