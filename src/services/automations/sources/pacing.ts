import { type Row, unitOf } from '../../../domain/automations/reading.js';
import { reviewPacing } from '../../reporting/pacing.js';
import { freshAmong } from '../freshness.js';
import { type Reader, valuesIn } from './reader.js';

export const readPacing: Reader<'pacing'> = async (deps, { workspaceId, accounts, includingDisabled }) => {
  const fresh = freshAmong(accounts, deps.clock.now());
  const { clients } = await reviewPacing(deps, workspaceId, includingDisabled);
  const isWhole = ({ accountIds }: (typeof clients)[number]) =>
    accountIds.every((id) => fresh.accounts.some((account) => account.id === id));
  const rows = clients.filter(isWhole).map((client): Row => {
    const { client: name, accountIds, currency, pace, againstTarget, ...figures } = client;
    const { spend, projectedSpend, monthlyBudget, dailyToBudget, cpa, roas } = figures;
    return {
      // A client that goes from under to over is news.
      key: `${accountIds[0]}:${pace}`,
      name,
      currency,
      weight: (projectedSpend ?? 0) / unitOf(currency),
      get: valuesIn({ name, pace, againstTarget, spend, projectedSpend, monthlyBudget, dailyToBudget, cpa, roas }),
    };
  });
  const partial = clients.filter((client) => !isWhole(client) && client.accountIds.length > 1);
  const gaps = [
    ...fresh.gaps,
    ...partial.map(
      ({ client }) => `The month of "${client}" was not judged, since one of its accounts cannot be read.`,
    ),
  ];
  const notes = clients.some(({ monthlyBudget }) => !monthlyBudget)
    ? ['Only a client with a monthly budget has a pace. Set one with accounts_targets.']
    : [];
  return () => ({ rows, gaps, notes });
};
