import { z } from 'zod';
import { VOICES } from '../../../domain/language.js';
import { dataCaveats } from '../../../domain/reporting/findings/data-state.js';
import { adEvidence } from '../../../services/creatives/ad-evidence.js';
import { pageOf } from '../../paging.js';
import { defineTool, READ } from '../../tool.js';
import { accountsOn, adPage, adRow, adSelection, pageBytes, showAd } from './ad-shapes.js';

const LIMITS = [
  'configuredCountries are the settings of the ad set, or on Google of the campaign, at the last sync. They do not say where the ad was delivered. An empty list means that no whole country is set.',
  'An ad without figures had no delivery reported in the period. The last days may still gain conversions.',
];

export const creativeMarketEvidence = defineTool({
  name: 'creative_market_evidence',
  area: 'creatives',
  access: READ,
  narrows: true,
  description:
    'List Meta and Google ads, the most shown first, with their figures over the 14 whole days before the last sync, their copy, media ids and the countries that their ad set is set to. ' +
    'Not a breakdown of delivery by country.',
  input: z.strictObject(adSelection),
  output: z.object({ ...adPage.shape, ads: z.array(adRow) }),
  async run({ accountIds, adIds, limit, offset }, { deps, reach }) {
    const { accounts } = (await reach()).narrowedTo(accountIds);
    const { evidence, ...found } = await adEvidence(deps.db, accounts, { adIds, limit: limit ?? 20, offset });
    const { items: ads } = pageOf(evidence, pageBytes(limit), showAd);
    return {
      ...found,
      nextOffset: offset + ads.length < found.adCount ? offset + ads.length : null,
      accounts: accountsOn(evidence.slice(0, ads.length)),
      ads,
      notes: dataCaveats(accounts, deps.clock.now(), VOICES.en),
      limits: LIMITS,
    };
  },
});
