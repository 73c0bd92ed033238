import { writeFileSync } from 'node:fs';
import { toJsonSchema } from '@valibot/to-json-schema';
import { scenarioSchema } from '#model';

const schema = { ...toJsonSchema(scenarioSchema), title: 'pagewalk scenario' };
const file = new URL('../dist/scenario.schema.json', import.meta.url);
writeFileSync(file, `${JSON.stringify(schema, null, 2)}\n`);
