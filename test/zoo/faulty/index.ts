import type { FaultyClient } from './bug.js';
import { calling } from './calling.js';
import { collecting } from './collecting.js';
import { cursors } from './cursors.js';
import { evicting } from './evicting.js';
import { hosting } from './hosting.js';
import { refusing } from './refusing.js';
import { reloading } from './reloading.js';
import { stopping } from './stopping.js';
import { validating } from './validating.js';
import { wires } from './wires.js';

export const faultyClients: FaultyClient[] = [
  ...stopping,
  ...cursors,
  ...refusing,
  ...collecting,
  ...reloading,
  ...evicting,
  ...validating,
  ...calling,
  ...wires,
  ...hosting,
];
