import type { Dice } from './dice.js';

export type Size = ReturnType<typeof sizesOf>[number];

/** The larger has ten times as much of everything: two and a half times the accounts, each four times the size. */
export function sizesOf({ between }: Dice) {
  const [pairs, campaigns, ads] = [between(2, 3), between(18, 24), between(60, 70)];
  const [googleCampaigns, searchTerms] = [between(10, 15), between(7000, 10_000)];
  const [orders, proposals, events] = [between(2000, 3000), between(2000, 3000), between(1000, 2000)];
  const scaled = (accounts: number, each: number) => ({
    metaAccounts: 2 * pairs * accounts,
    campaigns: campaigns * each,
    ads: ads * each,
    googleAccounts: 2 * accounts,
    googleCampaigns: googleCampaigns * each,
    searchTerms: searchTerms * accounts * each,
    orders: orders * accounts * each,
    proposals: proposals * accounts * each,
    events: events * accounts * each,
  });
  return [scaled(1, 1), scaled(2.5, 4)] as const;
}

export function describeSize(size: Size): string {
  const of = (name: keyof Size) => size[name].toLocaleString('en');
  return (
    `${of('metaAccounts')} Meta accounts of ${of('campaigns')} campaigns and ${of('ads')} ads, ` +
    `${of('googleAccounts')} Google accounts of ${of('googleCampaigns')} campaigns, ${of('searchTerms')} search terms, ` +
    `${of('orders')} orders, ${of('proposals')} past proposals, ${of('events')} events`
  );
}
