import { testClient } from '#vitest';
import { zooClient } from '../../report/zoo-client.js';

const client = zooClient('catalog-incomplete/empty-cursor');
const baseline = (name: string) => `${process.env.BASELINES}/${name}.json`;

testClient({ ...client, name: 'faulty', lists: ['tools'] }, { runs: 40 });
testClient({ ...client, name: 'known' }, { runs: 40, seed: 2, baseline: baseline('known') });
testClient(
  { ...client, name: 'updated' },
  { runs: 0, baseline: baseline('updated'), updateBaseline: true },
);
testClient({ ...zooClient('thin'), name: 'fixed' }, { runs: 0, baseline: baseline('known') });
