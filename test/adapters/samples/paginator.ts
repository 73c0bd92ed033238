import { paginator } from 'pagewalk/adapters';

export default paginator(async function* (fetchPage) {
  let cursor: string | undefined;
  do {
    const page = await fetchPage(cursor);
    yield* page.tools;
    cursor = page.nextCursor;
  } while (cursor); // pagewalk reports this line: "" is a cursor too
});
