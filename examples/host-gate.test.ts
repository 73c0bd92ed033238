import { testClient } from 'pagewalk/vitest';
import { Host } from './host.js';

testClient(
  {
    name: 'my host',
    async connect(server) {
      const host = new Host();
      await host.attach(server.transport());
      return {
        list: () => host.tools(),
        call: (name, args) => host.run(name, args),
        close: () => host.detach(),
      };
    },
  },
  { baseline: 'examples/host.baseline.json', updateBaseline: !!process.env.UPDATE_BASELINE },
);
