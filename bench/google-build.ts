import { GOOGLE } from '../test/support/google.js';
import { type Row, sample, timed } from './measure.js';
import type { Product } from './product.js';

const LATENCY_MS = 150;
const AD_GROUPS = 20;
const KEYWORDS_IN_A_GROUP = 50;

const searchCampaign = () => ({
  accountId: GOOGLE.us,
  reason: 'A benchmark',
  campaign: { name: crypto.randomUUID(), type: 'search', dailyBudget: 50, locations: ['US'], languages: ['en'] },
  adGroups: Array.from({ length: AD_GROUPS }, (_, group) => ({
    name: `Group ${group + 1}`,
    keywords: Array.from({ length: KEYWORDS_IN_A_GROUP }, (_, keyword) => `"boots ${group} ${keyword}"`),
    ads: [
      {
        finalUrl: 'https://example.com/',
        headlines: [`Boots ${group}`, 'Warm and dry', 'Free returns'],
        descriptions: ['Boots for every trail.', 'Order today, walk tomorrow.'],
      },
    ],
  })),
});

export async function* googleBuildRows({ agent, meta, land }: Product): AsyncGenerator<Row> {
  await meta.configure({ latencyMs: LATENCY_MS });
  const what = `a Search campaign of ${AD_GROUPS} ad groups and 1,000 keywords, at ${LATENCY_MS} ms platform latency`;
  const propose = () => agent.call('google_ads_build', searchCampaign());
  yield { name: `Proposing ${what}`, samples: await sample(5, () => timed(propose)) };
  yield {
    name: `Approval to \`landed\`, ${what}`,
    goalMs: 1500,
    // It is validated, sent and read back in turn.
    samples: await sample(10, async () => land(await propose())),
  };
}
