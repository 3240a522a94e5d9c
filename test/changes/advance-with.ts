import { present } from '../../src/domain/collections.js';
import type { AccountClient } from '../../src/providers/platform.js';
import { advanceProposal } from '../../src/services/changes/execution/advance.js';
import type { App } from '../support/app.js';

/** One run of a worker, whose calls to Meta can be interfered with. */
export function advanceWith(
  { deps }: App,
  { actionId }: { actionId: string },
  interfere: (real: AccountClient) => Partial<AccountClient> = () => ({}),
) {
  const meta = present(deps.platforms.meta, 'Meta');
  const open: typeof meta.open = (...given) => {
    const client = meta.open(...given);
    return { ...client, ...interfere(client) };
  };
  return advanceProposal({ ...deps, platforms: { meta: { ...meta, open } } }, actionId, new AbortController().signal);
}

/** Keeps writes in flight, by holding their replies back until it is opened. */
export function replyGate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  const gate = {
    open,
    held: 0,
    async hold<T>(reply: Promise<T>): Promise<T> {
      await reply;
      gate.held++;
      await opened;
      return reply;
    },
  };
  return gate;
}
