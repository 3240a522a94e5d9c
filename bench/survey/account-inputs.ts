import { actionOn, batchOf, copyOf, uploadOf } from '../../test/support/account-agent.js';
import { fileLink } from '../../test/support/drive.js';
import type { Json } from '../../test/support/meta.js';
import type { Inputs } from './case.js';
import type { Scene } from './scene.js';

const ADS_IN_A_BATCH = 10;
const FILE = fileLink('sandbox-tidy-hero-1x1-png');

const headlines = ({ fresh }: Scene) => Array.from({ length: ADS_IN_A_BATCH }, () => fresh('Light packs'));

export const sheetOf = (scene: Scene): string =>
  ['drive_link,headline', ...headlines(scene).map((headline) => `${FILE},${headline}`)].join('\n');

export const batchSettings = ({ source }: Scene) => ({ ...source, mode: 'duplicate_adset' });

const batchOfAds = (scene: Scene) => ({
  ...batchSettings(scene),
  items: headlines(scene).map((headline) => ({ drive_link: FILE, overrides: { v: 1, headlines: [headline] } })),
});

/** The four tools that both catalogues have, each under its own prefix. */
function batchInputs(
  prefix: string,
  draft: () => object,
  send: (name: string, input: object) => Promise<Json>,
): Inputs {
  const drafted = async () => ({ batch_id: (await send(`${prefix}draft_batch`, draft())).batch_id });
  return {
    [`${prefix}draft_batch`]: draft,
    [`${prefix}batch_status`]: drafted,
    [`${prefix}preview_batch`]: drafted,
    [`${prefix}execute_batch`]: drafted,
  };
}

export function launcherInputs(scene: Scene): Inputs {
  const accountId = scene.account.id;
  return {
    ...batchInputs('launcher_', () => ({ accountId, ...batchOfAds(scene) }), scene.agent.call),
    launcher_import: () => ({ accountId, csv: sheetOf(scene), ...batchSettings(scene) }),
  };
}

export function accountInputs(scene: Scene): Inputs {
  const { accountAgent, assets, source, campaign } = scene;
  const send = async (name: string, input: object) =>
    (await accountAgent.client.callTool({ name, arguments: { ...input } })).structuredContent;
  return {
    get_account_state: () => ({}),
    get_signal_health: () => ({}),
    get_performance: () => ({ days: 30 }),
    verify_signal_ingestion: () => ({}),
    'get-creative-library': () => ({}),
    'propose-actions': () => batchOf([actionOn(campaign(), 'set_status', { status: 'paused' })]),
    'upload-asset': () => uploadOf(),
    'duplicate-ad-with-creative': () => copyOf({ entityId: source.source_ad_id }, `image:${assets.imageHash}`),
    ...batchInputs('launcher.', () => batchOfAds(scene), send),
  };
}
