import { beforeEach, vi } from 'vitest';
import { testClient } from '#vitest';
import { zooClient } from '../../report/zoo-client.js';

beforeEach(() => {
  vi.useFakeTimers();
  return () => vi.useRealTimers();
});

testClient(zooClient('debouncing'), { runs: 20 });
testClient({ ...zooClient('catalog-stale/ignored-notification'), name: 'deaf' }, { runs: 0 });
