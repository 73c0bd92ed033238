import type { Project } from './project.js';

export interface StarterFile {
  name: string;
  text: string;
}

/** In a template, «this» is for TypeScript only. */
function inLanguage(template: string, typescript: boolean): string {
  return template.replace(/«([^»]*)»/g, typescript ? '$1' : '');
}

/** pagewalk is an ES module, so the starter files are too, whatever the project is. */
export function moduleExtension({ typescript, esm }: Pick<Project, 'typescript' | 'esm'>): string {
  return `.${esm ? '' : 'm'}${typescript ? 'ts' : 'js'}`;
}

const HEADER = `// Shows pagewalk how to drive your client. Replace the code in \`connect\` with the calls that
// your application makes: it is that code which pagewalk judges.
// A client that takes no transport can use \`await server.url()\` or \`await server.stdio()\`.
`;

const CALL = `      // Throw if the client rejects the result.
      call: (name, args) => client.callTool({ name, arguments: args }),
      close: () => client.close(),`;

/** The walk that the starters share. `fetchPage` is an expression of `cursor`. */
const list = (
  fetchPage: string,
): string => `      // The tools that the application would use now. Throw if the list is not whole.
      async list() {
        const tools = new Map«<string, Entry>»();
        let cursor«: string | undefined»;
        const before = changes;
        for (let pages = 0; pages < 2000; pages++) {
          const page = await ${fetchPage};
          if (changes > before) throw new Error('the tools changed during the walk');
          for (const tool of page.tools) {
            if (tools.has(tool.name)) throw new Error(\`\${tool.name} is listed twice\`);
            tools.set(tool.name, tool);
          }
          cursor = page.nextCursor ?? undefined;
          if (cursor === undefined) return [...tools.values()];
        }
        throw new Error('too many pages');
      },`;

const STARTERS: Record<Project['sdk'], { imports: string; types: string; connect: string }> = {
  v1: {
    imports: `import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
`,
    types: 'ClientUnderTest, Entry',
    connect: `    const client = new Client({ name: 'my-client', version: '1.0.0' });
    let changes = 0;
    client.setNotificationHandler(ToolListChangedNotificationSchema, () => {
      changes++;
    });
    await client.connect(server.transport());
    return {
${list('client.listTools(cursor === undefined ? {} : { cursor })')}
${CALL}
    };`,
  },
  v2: {
    imports: `import { Client } from '@modelcontextprotocol/client';\n`,
    types: 'ClientUnderTest',
    connect: `    const client = new Client({ name: 'my-client', version: '1.0.0' });
    await client.connect(server.transport());
    return {
      // The tools that the application would use now. Throw if the list is not whole.
      list: async () => (await client.listTools()).tools,
${CALL}
    };`,
  },
  none: {
    imports: '',
    types: 'ClientUnderTest, Entry',
    connect: `    // A stand-in for your client: JSON-RPC by hand.
    const transport = server.transport();
    const pending = new Map();
    let id = 0;
    let changes = 0;
    transport.onclose = () => pending.forEach(({ reject }) => reject(new Error('closed')));
    transport.onmessage = (message) => {
      if (message.method === 'notifications/tools/list_changed') changes++;
      else if (message.error) pending.get(message.id)?.reject(new Error(message.error.message));
      else pending.get(message.id)?.resolve(message.result);
    };
    const request = (method«: string», params«: object») =>
      new Promise«<{ tools: Entry[]; nextCursor?: string }>»((resolve, reject) => {
        pending.set(++id, { resolve, reject });
        transport.send({ jsonrpc: '2.0', id, method, params }).catch(reject);
      });
    await transport.start();
    const clientInfo = { name: 'my-client', version: '1.0.0' };
    await request('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo });
    await transport.send({ jsonrpc: '2.0', method: 'notifications/initialized' });
    return {
${list("request('tools/list', { cursor })")}
      // Add \`call(name, args)\` to have the validation of results checked too.
      close: () => transport.close(),
    };`,
  },
};

export function adapterFile(project: Project): StarterFile {
  const { imports, types, connect } = STARTERS[project.sdk];
  const jsDoc = project.typescript ? '' : "/** @type {import('pagewalk').ClientUnderTest} */\n";
  const template = `${HEADER}${imports}«import type { ${types} } from 'pagewalk';
»
${jsDoc}const adapter«: ClientUnderTest» = {
  name: 'my client',
  async connect(server) {
${connect}
  },
};

export default adapter;
`;
  return {
    name: `pagewalk.adapter${moduleExtension(project)}`,
    text: inLanguage(template, project.typescript),
  };
}
