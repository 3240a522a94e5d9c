import type { AdSetSpec, AdSpec, CampaignSpec } from '../../../../domain/campaigns/description.js';
import { ENTITY_NOUNS, type EntityLevel } from '../../../../domain/campaigns/entity.js';
import { isClosed } from '../../../../domain/campaigns/fields.js';
import { type Fault, type Launch, rewordFaults } from '../../../../domain/campaigns/launch.js';
import {
  type CreativeEdit,
  type Revised,
  type Source,
  type SourceAd,
  type SourceAdGroup,
  type SourceCampaign,
  suffixed,
} from '../../../../domain/campaigns/source.js';
import { groupBy, present, unique } from '../../../../domain/collections.js';
import { type Asset, assetRefOf } from '../../../../domain/creatives/asset.js';
import { Refusal } from '../../../../domain/refusal.js';
import { plural } from '../../../../domain/text.js';
import type { Copying } from '../../../../providers/copying.js';
import type { AccountClient } from '../../../../providers/platform.js';
import type { ConnectedAccount } from '../../../../store/access/accounts.js';
import { openLibrary } from '../../../creatives/library.js';
import type { Deps } from '../../../deps.js';
import { planLaunch } from '../launch/index.js';

/** What the planner lays over a copied ad set. */
export type AdGroupEdit = Omit<AdSetSpec, 'ads' | 'source' | 'id' | 'name' | 'key' | 'copyOf'>;

const NAMES_SHOWN = 10;
const WAS_PAUSED = 'Paused in the source as well: mind that when you switch the copy on.';

/** Puts the input that caused a refusal at the head of its message. */
export const blaming = <T>(field: string, work: Promise<T>): Promise<T> =>
  work.catch((error) => {
    throw error instanceof Refusal ? new Refusal(error.code, `${field}: ${error.message}`, error.temporary) : error;
  });

const PLACE_IN_DESCRIPTION = /^campaigns\[\d+\](\.adSets\[\d+\])?(\.ads\[\d+\])?(\.targeting(?=\.))?/;

function underItsKey(fault: Fault): Fault {
  const { key, path } = fault;
  return key ? { ...fault, path: path.replace(PLACE_IN_DESCRIPTION, () => key) } : fault;
}

/** Turns live entities into the parts of a campaign description, and keeps what the approver must be told of them. */
export class Copier {
  readonly copying: Copying;
  private readonly told: { type: EntityLevel; name: string; sentence: string }[] = [];

  private constructor(
    readonly account: ConnectedAccount,
    readonly client: AccountClient,
    private readonly deps: Deps,
  ) {
    this.copying = present(client.copying, 'copying');
  }

  static async open(deps: Deps, account: ConnectedAccount): Promise<Copier> {
    return new Copier(account, (await openLibrary(deps, account, 'write')).client, deps);
  }

  async readCampaign(id: string, adGroupId?: string): Promise<SourceCampaign> {
    const campaign = await this.copying.readCampaign(id, this.deps.clock.now(), adGroupId);
    if (!campaign || campaign.status === 'deleted')
      throw new Refusal(
        'entity_not_found',
        `"${this.account.name}" has no campaign ${id}. Use an id from campaigns_structure.`,
      );
    if (campaign.obstacle)
      throw new Refusal('source_not_copyable', `"${campaign.name}" cannot be copied: ${campaign.obstacle}.`);
    return campaign;
  }

  async findAsset(assetId: string, ifMissing = 'Upload it to the account first.'): Promise<Asset> {
    const [asset] = await present(this.client.library, 'creative library').find([assetRefOf(assetId)]);
    if (!asset) throw new Refusal('asset_not_found', `"${this.account.name}" has no ${assetId}. ${ifMissing}`);
    if (asset.ready) return asset;
    throw new Refusal(
      'asset_not_ready',
      `Meta reports ${assetId} as ${asset.status ?? 'not ready'}. Wait until it is ready, or choose another.`,
      true,
    );
  }

  tell(type: EntityLevel, { name }: { name: string }, ...sentences: string[]): void {
    for (const sentence of sentences) this.told.push({ type, name, sentence });
  }

  /** What holds for many entities is said once. */
  get notes(): string[] {
    return [...groupBy(this.told, ({ type, sentence }) => `${type} ${sentence}`).values()].map((alike) => {
      const { type, sentence } = present(alike[0], 'note');
      const names = unique(alike.map(({ name }) => `"${name}"`));
      const more = names.length > NAMES_SHOWN ? ` and ${plural(names.length - NAMES_SHOWN, 'other')}` : '';
      return `The ${ENTITY_NOUNS[type]}${names.length > 1 ? 's' : ''} ${names.slice(0, NAMES_SHOWN).join(', ')}${more}. ${sentence}`;
    });
  }

  /** Those that a copy can take. The others are named. */
  copyable<T extends Source>(type: EntityLevel, sources: T[], parent?: Source): T[] {
    return sources.filter((source) => {
      // Archiving a campaign archives all that is in it, which says nothing of their worth.
      const isShelved = isClosed(source) && parent?.status !== 'archived';
      const why = source.obstacle ?? (isShelved && `it is ${source.status}`);
      if (why) this.tell(type, source, `Not copied: ${why}.`);
      return !why;
    });
  }

  async revise(source: SourceAd, edit: CreativeEdit): Promise<Revised> {
    const { urlTags: _, optOuts: __, ...content } = edit;
    if (source.isFlexible && Object.values(content).some(Boolean))
      throw new Refusal(
        'source_not_copyable',
        `"${source.name}" is a flexible ad, with several texts and assets. Edit it in Ads Manager.`,
      );
    return this.copying.reviseCreative(source.creative, edit);
  }

  /** Without an edit the copy shares its source's creative, and so its post. */
  async ad(source: SourceAd, name: string, edit?: CreativeEdit): Promise<AdSpec> {
    const isShared = !edit && source.creative.isReusable;
    const creative = isShared ? source.creative : await this.revise(source, edit ?? {});
    this.tell('ad', source, ...source.notes);
    if (!isShared) this.tell('ad', source, ...creative.notes);
    if (!isShared && creative.carried.object_story_spec)
      this.tell('ad', source, "The copy gets a new post, without the source's likes and comments.");
    const set = { ...source.set, name };
    const key = `"${name}"`;
    if (isShared)
      return {
        key,
        creativeId: source.creative.id,
        source: { set: { ...creative.set, ...set }, carried: source.carried },
      };
    return {
      key,
      source: { set, carried: source.carried, creative: { set: creative.set, carried: creative.carried } },
    };
  }

  adSet(source: SourceAdGroup, name: string, ads: AdSpec[], edit?: AdGroupEdit): AdSetSpec {
    this.tell('ad_group', source, ...source.notes);
    return { ...edit, key: `"${name}"`, source: { set: { ...source.set, name }, carried: source.carried }, ads };
  }

  /** Hands the copies to the planner. */
  async plan(campaigns: CampaignSpec[], title: string): Promise<Launch> {
    const launch = await planLaunch(this.deps, this.account, { campaigns }, { title }).catch(rewordFaults(underItsKey));
    return { ...launch, plan: { ...launch.plan, notes: [...this.notes, ...launch.plan.notes] } };
  }

  /** The whole campaign. `adsFor` gives what takes an ad's place. */
  async campaign(
    source: SourceCampaign,
    suffix: string,
    adsFor: (ad: SourceAd, adGroup: SourceAdGroup) => Promise<AdSpec[]>,
    editOf: (adGroup: SourceAdGroup) => AdGroupEdit | undefined = () => undefined,
  ): Promise<CampaignSpec> {
    this.tell('campaign', source, ...source.notes);
    const adSets: AdSetSpec[] = [];
    for (const adGroup of this.copyable('ad_group', source.adGroups, source)) {
      const ads: AdSpec[] = [];
      for (const ad of this.copyable('ad', adGroup.ads, source)) {
        if (ad.status === 'paused') this.tell('ad', ad, WAS_PAUSED);
        ads.push(...(await adsFor(ad, adGroup)));
      }
      if (adGroup.status === 'paused') this.tell('ad_group', adGroup, WAS_PAUSED);
      adSets.push(this.adSet(adGroup, adGroup.name, ads, editOf(adGroup)));
    }
    return {
      key: `"${source.name}"`,
      source: { set: { ...source.set, name: suffixed(source.name, suffix) }, carried: source.carried },
      adSets,
    };
  }
}
