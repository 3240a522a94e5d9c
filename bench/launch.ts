import { present } from '../src/domain/collections.js';
import { DriveSide, STORY } from '../test/support/drive.js';
import { type Row, sample } from './measure.js';
import type { Product } from './product.js';

const LATENCY_MS = 150;
const ADS_IN_A_SET = 50;
const VIDEO_BYTES = 1e9;

/** What `campaign_drafts` saves as a new campaign with this many ads. Without `media`, they show an image that the account has. */
export async function draftOfAds(
  { meta }: Product,
  account: Product['accounts'][number],
  count: number,
  media?: string,
) {
  const { facebookPageId: pageId, imageHash } = await meta.assets(account.externalId);
  const adSets = Array.from({ length: Math.ceil(count / ADS_IN_A_SET) }, (_, set) => ({
    name: `Set ${set + 1}`,
    ads: Array.from({ length: Math.min(count, ADS_IN_A_SET) }, (_, ad) => ({ headlines: [`Boots ${set}-${ad}`] })),
  }));
  const dailyBudget = { JPY: 20_000, HUF: 50_000 }[account.currency] ?? 200;
  const source = {
    naming: { ad: '{adset} ad {n}' },
    defaults: {
      adSet: { targeting: { countries: ['US'] } },
      ad: {
        pageId,
        media: [media ?? `image:${imageHash}`],
        primaryTexts: ['Warm and dry'],
        link: 'https://example.com/',
      },
    },
    campaigns: [{ name: crypto.randomUUID(), objective: 'traffic', dailyBudget, adSets }],
  };
  return { operation: 'save', adAccountId: account.id, source };
}

/** That draft, awaiting approval. */
export async function proposeAds(...wanted: Parameters<typeof draftOfAds>) {
  const [{ agent }] = wanted;
  const { draftId } = await agent.call('campaign_drafts', await draftOfAds(...wanted));
  const { faults } = await agent.call('campaign_drafts', { operation: 'validate', draftId });
  if (faults.length > 0) throw new Error(JSON.stringify(faults[0]));
  return agent.call('campaigns_publish_draft', { draftId });
}

async function videoRow(product: Product): Promise<Row> {
  const { agent, meta, accounts, land, residentMegabytes } = product;
  const folder = await new DriveSide(meta.url).addFolder('Long', [
    { name: 'Film.mp4', ...STORY, sizeBytes: VIDEO_BYTES },
  ]);
  const { ads } = await agent.call('drive_folder', { folderId: folder.id });
  const proposal = await proposeAds(product, present(accounts[0], 'account'), 1, ads[0].files[0].mediaId);

  const before = await residentMegabytes();
  let most = before;
  const watch = setInterval(async () => {
    most = Math.max(await residentMegabytes(), most);
  }, 20);
  const ms = await land(proposal).finally(() => clearInterval(watch));
  const name = `Rise in memory, in MB, while a 1 GB video is uploaded (${Math.round(ms / 1000)} s)`;
  return { name, samples: [most - before], goalMs: 100 };
}

/** Needs 4 accounts, since 500 ads take a good part of one account's quota. */
export async function* launchRows(product: Product): AsyncGenerator<Row> {
  const { meta, accounts, land } = product;
  const row = async (ads: number, runs: number, goalMs: number, firstAccount: number): Promise<Row> => ({
    name: `Approval to \`landed\`, ${ads} ads in a new campaign, at ${LATENCY_MS} ms platform latency`,
    goalMs,
    samples: await sample(runs, async (index) => {
      const account = present(accounts[(firstAccount + index) % accounts.length], 'account');
      return land(await proposeAds(product, account, ads));
    }),
  });

  await meta.configure({ latencyMs: LATENCY_MS });
  yield await row(50, 10, 1500, 0);
  yield await videoRow(product);
  yield await row(500, 3, 15_000, 1);
  await meta.configure({ latencyMs: 0 });
}
