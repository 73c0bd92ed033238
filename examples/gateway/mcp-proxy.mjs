import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { gateway } from 'pagewalk/adapters';

const installed = (path) =>
  fileURLToPath(new URL(`node_modules/mcp-proxy/${path}`, import.meta.url));
const { version } = JSON.parse(readFileSync(installed('package.json'), 'utf8'));
const bin = installed('dist/bin/mcp-proxy.mjs');

export default gateway({
  name: `mcp-proxy ${version}`,
  lists: ['tools', 'prompts', 'resources', 'resourceTemplates'],
  trustListChanged: true,
  start: ([{ stdio }], { port }) => ({
    command: process.execPath,
    // Its default host is every interface.
    args: [bin, '--host', '127.0.0.1', '--port', `${port}`, '--', stdio.command, ...stdio.args],
    url: `http://127.0.0.1:${port}/mcp`,
  }),
});
