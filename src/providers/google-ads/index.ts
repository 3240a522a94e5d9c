import type { EntityRef } from '../../domain/campaigns/entity.js';
import { OAuth, parseSecret } from '../google-oauth.js';
import type { AccountClient, AdPlatform } from '../platform.js';
import { PlatformError } from '../platform-error.js';
import { Api, type GoogleAccount } from './api.js';
import { discover, readProfile } from './connecting.js';
import { constantsIn } from './constants.js';
import { listDailyMetrics } from './daily-metrics.js';
import { EDIT_LOG_LAG_MS, listEdits, rulesOut } from './edits.js';
import { createStudy, experimentsIn, findStudies, updateStudy } from './experiment-writes.js';
import { readStudy } from './experiments.js';
import { googleReporting } from './figures.js';
import { PlannerTurns, plannerIn } from './keyword-planner.js';
import { libraryIn, listConversionActions, readImage } from './library.js';
import { googleLimits } from './limits.js';
import { listEntities } from './list-entities.js';
import { atomicIn } from './parts/index.js';
import { whyReadOnly } from './permissions.js';
import { readEntities } from './read-entities.js';
import { report } from './report.js';
import { listSearchTerms } from './search-terms.js';
import type { GoogleAdsSettings } from './settings.js';
import { targetingIn } from './targeting.js';
import { uploadsIn } from './uploads.js';
import { updateOperations } from './writes.js';

export function createGoogleAdsPlatform(settings: GoogleAdsSettings): AdPlatform {
  const oauth = new OAuth(settings, 'google_ads', ['https://www.googleapis.com/auth/adwords']);
  const turns = new PlannerTurns();
  return {
    limits: googleLimits(settings),
    reporting: googleReporting,
    parseSecret,
    discover: (access) => discover({ settings, oauth, access }),
    login: (baseUrl) => oauth.login(baseUrl),
    revoke: (access) => oauth.revoke(access),
    open: (access, profile, meter) =>
      accountClient(
        {
          api: new Api({ settings, oauth, access, meter }, profile.externalId, profile.loginCustomerId),
          profile,
        },
        turns,
      ),
  };
}

async function readMany(account: GoogleAccount, refs: EntityRef[]) {
  const entities = await readEntities(account, refs);
  return Promise.all(
    refs.map(({ type, id }, index) => {
      if (type === 'study') return readStudy(account, id);
      return type === 'image' ? readImage(account.api, id) : (entities[index] ?? null);
    }),
  );
}

function accountClient(account: GoogleAccount, turns: PlannerTurns): AccountClient {
  const { api } = account;
  return {
    readProfile: () => readProfile(account),
    whyReadOnly: () => whyReadOnly(api),
    listEntities: (level, { cursor }) => listEntities(account, level, cursor),
    listDailyMetrics: (level, period, { cursor }) => listDailyMetrics(api, level, period, cursor),
    listSearchTerms: (days) => listSearchTerms(api, days),
    listEdits: (since, until, { cursor }) => listEdits(account, since, until, cursor),
    read: async (ref) => (await readMany(account, [ref]))[0] ?? null,
    readMany: (refs) => readMany(account, refs),
    listAssets: async (kind) => (kind === 'pixel' ? listConversionActions(api) : []),
    report: (query) => report(account, query),
    findTargeting: targetingIn(api),
    findConstants: constantsIn(api),

    async update(target, set, permit) {
      const live = 'fields' in target ? target : await this.read(target);
      if (!live) throw new PlatformError('not_found', 'Google Ads no longer shows it in this account.');
      if (live.type === 'study') return updateStudy(account, live, set, permit);
      return { id: live.id, traceId: (await api.mutate(updateOperations(live, set), permit)).traceId };
    },
    editLog: {
      lagMs: EDIT_LOG_LAG_MS,
      // Nobody can put back what starting or ending an experiment did.
      rulesOut: async (target, ...asked) => target.type === 'study' || rulesOut(account, target, ...asked),
    },

    atomic: atomicIn(api),
    googleLibrary: libraryIn(api),
    keywordPlanner: plannerIn(api, turns),
    uploads: uploadsIn(api),
    experiments: experimentsIn(account),
    create: (creation, permit) => createStudy(api, creation, permit),
    findCreated: (creation) => findStudies(api, creation),
  };
}
