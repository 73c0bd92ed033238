import type { Scenario, Needs } from '#model';
import { pages } from './template.js';

export interface WholeCase {
  name: string;
  description: string;
  script: Scenario;
  needs?: Needs;
}

const host: Needs = { neighbours: true };
const tools = pages(['tool_a'], ['tool_b']);

/** Cases about a server's capabilities, or about several servers. */
export const SERVERS: WholeCase[] = [
  {
    name: 'no-tools-capability',
    description: 'The server has prompts and resources, and no tools.',
    script: {
      prompts: pages(['prompt_a']),
      resources: pages(['resource_a']),
      resourceTemplates: pages([]),
    },
  },
  {
    name: 'no-capabilities',
    description: 'The server has no list at all; the client only has to connect.',
    script: { steps: [] },
  },
  {
    name: 'no-templates',
    description: 'The server has tools and resources, and answers -32601 for templates.',
    script: { tools: pages(['tool_a']), resources: pages(['resource_a']) },
  },
  {
    name: 'undeclared-list-changed',
    description: 'The server notifies without having declared listChanged.',
    script: {
      tools: pages(['tool_a']),
      capabilities: { tools: {} },
      steps: [{ do: 'list' }, { do: 'change', ...pages(['tool_a', 'tool_b']) }, { do: 'list' }],
    },
  },
  {
    name: 'same-name-on-two-servers',
    description: 'Two servers each have a tool named search.',
    script: { tools: pages(['search']), neighbours: [{ tools: pages(['search']) }] },
    needs: host,
  },
  {
    name: 'two-paginating-servers',
    description: 'Two servers paginate, each with its own cursors.',
    script: { tools, neighbours: [{ tools: pages(['tool_c'], ['tool_d'], ['tool_e']) }] },
    needs: host,
  },
  {
    name: 'broken-neighbour',
    description: 'One of two servers fails every list request.',
    script: {
      tools: pages(['tool_a']),
      neighbours: [
        { tools: pages(['tool_c']), faults: [{ type: 'error', at: { page: 1 }, times: 'always' }] },
      ],
    },
    needs: host,
  },
];
