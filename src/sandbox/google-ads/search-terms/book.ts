import type { Day } from '../../../domain/days.js';
import type { Delivery, Weight } from '../delivery.js';
import type { Data } from '../vocabulary/schema.js';

export interface Term {
  text: string;
  /** The resource name of its ad group, or in Performance Max of its campaign. */
  owner: string;
  /** Its part in the owner's delivery on every day, or else its figures on the few days that it has any. */
  weight?: Weight;
  days?: Map<Day, Delivery>;
}

function matchOf(text: string, keyword: Data | undefined): Data | undefined {
  if (!keyword) return undefined;
  const info = keyword.keyword as { text: string };
  const isWithin = ` ${text} `.includes(` ${info.text} `);
  return {
    keyword: { adGroupCriterion: keyword.resourceName, info },
    searchTermMatchType: text === info.text ? 'EXACT' : isWithin ? 'PHRASE' : 'BROAD',
  };
}

/** An account's search terms, as the rows of the two views. */
export class TermBook {
  readonly inAdGroups: Data[] = [];
  /** Search campaigns are here too, so a term that is read from both views is counted twice. */
  readonly inCampaigns = new Map<string, Data & { own: { terms: Term[] } }>();
  readonly weighted = new Map<string, Term[]>();

  add(term: Term, campaign: Data, group?: Data, keyword?: Data): void {
    const { text: searchTerm, owner } = term;
    const customer = String(campaign.resourceName).replace(/\/campaigns.*/, '');
    const encoded = Buffer.from(searchTerm).toString('base64url');
    if (term.weight) this.weighted.set(owner, [...(this.weighted.get(owner) ?? []), term]);
    if (group)
      this.inAdGroups.push({
        resourceName: `${customer}/searchTermViews/${campaign.id}~${group.id}~${encoded}`,
        searchTerm,
        adGroup: owner,
        own: { terms: [term], segments: matchOf(searchTerm, keyword) },
      });
    const resourceName = `${customer}/campaignSearchTermViews/${campaign.id}~${encoded}`;
    const row = this.inCampaigns.get(resourceName);
    if (row) row.own.terms.push(term);
    else
      this.inCampaigns.set(resourceName, {
        resourceName,
        searchTerm,
        campaign: campaign.resourceName,
        own: { terms: [term] },
      });
  }
}
