import type { Client } from '@temporalio/client';
import type { SearchAttributePair } from '@temporalio/common';
import type { Logger } from 'pino';
import { SECOND } from '../../domain/time.js';
import { SEARCH_ATTRIBUTES } from '../../workflows/names.js';

/** From Temporal's `IndexedValueType`. */
const INDEXED_VALUE_TYPES = { KEYWORD: 2, KEYWORD_LIST: 7 };

export const scopeOf = (workspaceId: string, accountIds: string[]): SearchAttributePair[] => [
  { key: SEARCH_ATTRIBUTES.workspace, value: workspaceId },
  // An attribute holds at most 2 KB.
  { key: SEARCH_ATTRIBUTES.accounts, value: accountIds.slice(0, 40) },
];

/** Whether the namespace knows our search attributes, after trying to add them. Temporal Cloud does not let us. */
export async function registerSearchAttributes(client: Client, log: Logger): Promise<boolean> {
  const { namespace } = client.options;
  const { operatorService } = client.connection;
  const keys = Object.values(SEARCH_ATTRIBUTES);
  try {
    await client.withDeadline(Date.now() + 10 * SECOND, async () => {
      const { customAttributes } = await operatorService.listSearchAttributes({ namespace });
      const missing = keys.filter(({ name }) => !(name in customAttributes));
      const searchAttributes = Object.fromEntries(missing.map(({ name, type }) => [name, INDEXED_VALUE_TYPES[type]]));
      if (missing.length > 0) await operatorService.addSearchAttributes({ namespace, searchAttributes });
    });
    return true;
  } catch (err) {
    // An operator may have added them by hand, and then a search by them is accepted.
    const query = keys.map(({ name }) => `${name} = 'none'`).join(' AND ');
    const areKnown = await client
      .withDeadline(Date.now() + 10 * SECOND, () => client.workflow.count(query))
      .catch(() => undefined);
    if (!areKnown)
      log.warn({ err }, 'Search attributes could not be registered, so runs can be found by workflow id only.');
    return Boolean(areKnown);
  }
}
