import type { Copying } from '../copying.js';
import type { MetaAccount } from './read-entity.js';
import { reviseCreative } from './revise-creative.js';
import { readAd, readCampaign, readSource } from './sources.js';
import { businessOf, draftStudy } from './studies.js';

export const copyingOn = (account: MetaAccount): Copying => ({
  readCampaign: (id, now, adGroupId) => readCampaign(account, id, now, adGroupId),
  readSource: (ref, now) => readSource(account, ref, now),
  readAd: (id) => readAd(account, id),
  reviseCreative: (creative, edit) => reviseCreative(account, creative, edit),
  checkStudies: async () => void (await businessOf(account)),
  draftStudy: (study) => draftStudy(account, study),
});
