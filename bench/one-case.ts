import { fakeServer, paged, type Transport } from 'pagewalk';
import { generatedCases } from '../dist/cases/index.js';
import { localRunner } from '../dist/driver/index.js';
import { sdkFixture, type FixturePage } from '../test/sdk-fixture.js';
import { bareAdapter, walkAndCall } from './bare-client.js';
import { CASE_OPTIONS, cheaper, compare, type Row } from './measure.js';

/** Four pages of three tools, each called. */
export async function oneCase(): Promise<Row[]> {
  const scenario = { tools: paged(12, { size: 3 }) };
  const tools = fakeServer(scenario).definitions() as unknown as FixturePage['tools'];
  const pages = [0, 1, 2, 3].map((index) => ({
    tools: tools.slice(3 * index, 3 * index + 3),
    ...(index < 3 && { nextCursor: `p${index + 2}` }),
  }));
  const runner = localRunner(bareAdapter);
  const generate = generatedCases({ lists: ['tools'] }, 1);
  let generated = 0;

  const { fixture, fake, whole } = await compare(
    {
      fixture: async () => walkAndCall((await sdkFixture(pages)) as Transport),
      async fake() {
        const server = fakeServer(scenario);
        await walkAndCall(server.transport());
        await server.close();
      },
      // A generated case has another size each time, so it is made, and the fixed one is run.
      async whole() {
        generate(generated++);
        const { violations, exercised } = await runner.run(scenario, CASE_OPTIONS);
        if (violations.length > 0 || !exercised.includes('invalid-output-accepted'))
          throw new Error('The case was not passed');
      },
    },
    { rounds: 11, repeats: 500 },
  );
  return [
    cheaper('a case on fakeServer, against the SDK fixture', fake, fixture, 5),
    cheaper(
      'a whole case (generate, serve, probe, judge), against the SDK fixture',
      whole,
      fixture,
      2,
    ),
  ];
}
