import type { Catalog } from '../client/lister.js';
import type { Message } from '../rpc/channel.js';

/** `index` counts from 0, or from the end if it is negative. */
export function isOnPage(catalog: Catalog | undefined, index: number, tool: Message): boolean {
  return catalog?.walk.pages.at(index)?.items.some(({ name }) => name === tool.name) ?? false;
}
