import { present } from '../../domain/collections.js';
import type { AccountClient, AdPlatform } from '../platform.js';
import { discover, loginAt, parseSecret, revoke } from './connecting.js';
import { copyingOn } from './copying.js';
import { libraryOf } from './creative-library.js';
import { budgetUnitOf } from './currency.js';
import { toEntity, toProfile } from './entities.js';
import { Graph, type MetaSettings } from './graph.js';
import { metaReporting } from './insights.js';
import { launchingOn } from './launching.js';
import { metaLimits } from './limits.js';
import { readReport } from './live-report.js';
import { mirrorReadsOf } from './mirror-reads.js';
import { accountNode, adLabels, adNode, EDGES, FIELDS, LISTED_STATUSES, named, succeeded, withId } from './nodes.js';
import { whyReadOnly } from './permissions.js';
import { type MetaAccount, readEntity } from './read-entity.js';
import { createStudy, findStudies } from './studies.js';
import { estimateAudience, findTargeting } from './targeting.js';
import { uploadsOf } from './uploads.js';
import { createParams, updateParams } from './write-params.js';

const labelled = withId.extend({ adlabels: adLabels });

export function createMetaPlatform(settings: MetaSettings): AdPlatform {
  return {
    limits: metaLimits,
    reporting: metaReporting,
    parseSecret,
    discover: (access) => discover(settings, access),
    login: (baseUrl) => loginAt(settings, baseUrl),
    revoke: (access) => revoke(settings, access),
    open: (access, { externalId, currency }, meter) =>
      accountClient({
        graph: new Graph(settings, access, meter),
        id: externalId,
        unit: present(budgetUnitOf(currency), `Meta's offset for ${currency}`),
      }),
  };
}

function accountClient(account: MetaAccount): AccountClient {
  const { graph, id: act, unit } = account;
  return {
    ...mirrorReadsOf(account),
    library: libraryOf(account),
    copying: copyingOn(account),
    launching: launchingOn(account),
    uploads: uploadsOf(account),

    report: (query) => readReport(account, query),
    findTargeting: (kind, query) => findTargeting(account, kind, query),
    estimateAudience: (audience) => estimateAudience(account, audience),

    readProfile: async () => toProfile(await graph.get(act, { fields: FIELDS.account }, accountNode), unit),

    whyReadOnly: () => whyReadOnly(account),

    listEntities: (level, page) =>
      graph.page(
        `${act}/${EDGES[level]}`,
        { fields: FIELDS[level], effective_status: LISTED_STATUSES[level] },
        adNode.transform((node) => toEntity(level, node, unit)),
        page,
      ),

    read: (ref) => readEntity(account, ref),

    listAssets: (kind) =>
      graph.all(`${act}/${kind === 'page' ? 'promote_pages' : 'adspixels'}`, { fields: 'id,name' }, named),

    async update({ id }, set, permit) {
      const { traceId } = await graph.post({ path: id, params: updateParams(set, unit), shape: succeeded, permit });
      return { id, traceId };
    },

    async create(creation, permit) {
      if (creation.type === 'study') return createStudy(account, creation, permit);
      const { data, traceId } = await graph.post({
        path: `${act}/${EDGES[creation.type]}`,
        params: createParams(creation, unit),
        // Meta honours this for some apps only, and does not say which, so nothing relies on it.
        headers: { 'x-client-idempotent-key': creation.marker },
        shape: withId,
        permit,
      });
      return { id: data.id, traceId };
    },

    async findCreated({ type, fields, marker }) {
      if (type === 'study') return findStudies(account, marker);
      const parent = fields.adGroupId ?? fields.campaignId ?? act;
      const siblings = await graph.all(`${parent}/${EDGES[type]}`, { fields: 'id,adlabels' }, labelled);
      return siblings.filter(({ adlabels }) => adlabels.some((label) => label.name === marker)).map(({ id }) => id);
    },
  };
}
