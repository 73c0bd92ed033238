import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { builtInClient, sdkV1Client } from 'pagewalk/adapters';

export const installed = await builtInClient('sdk-v2', { wire: 'http', era: 'modern' });
export const checkout = sdkV1Client({ Client, version: 'my branch' });
