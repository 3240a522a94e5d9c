import { z } from 'zod';
import { fieldOf } from './derived-fields.js';
import { badParam, GraphError } from './errors.js';
import { parseFields, type Selection } from './field-selection.js';
import { filtering, passes } from './filtering.js';
import { paginate } from './paging.js';
import { id, json, parseParams } from './params.js';
import { EFFECTIVE_STATUSES, READ_FIELDS } from './vocabulary.js';
import type { Data, Node, NodeType, World } from './world.js';

const LABELLED = {
  campaignsbylabels: 'campaign',
  adsetsbylabels: 'adset',
  adsbylabels: 'ad',
  adcreativesbylabels: 'creative',
} as const;

const EDGES: Partial<Record<NodeType, Record<string, NodeType>>> = {
  user: { adaccounts: 'account', businesses: 'business' },
  business: { owned_ad_accounts: 'account', ad_studies: 'study' },
  study: { cells: 'cell' },
  cell: { campaigns: 'campaign', adsets: 'adset', ads: 'ad' },
  page: { posts: 'post', published_posts: 'post' },
  account: {
    campaigns: 'campaign',
    adsets: 'adset',
    ads: 'ad',
    adcreatives: 'creative',
    adimages: 'image',
    adlabels: 'label',
    promote_pages: 'page',
    adspixels: 'pixel',
    ad_studies: 'study',
    advideos: 'video',
    customaudiences: 'audience',
    instagram_accounts: 'instagram',
    ...LABELLED,
  },
  campaign: { adsets: 'adset', ads: 'ad' },
  adset: { ads: 'ad' },
  ad: { copies: 'ad' },
};

/** Fields that hold another node, and the stored field with its id. */
const LINKS: Record<string, [NodeType, string]> = {
  campaign: ['campaign', 'campaign_id'],
  adset: ['adset', 'adset_id'],
  creative: ['creative', 'creative'],
};

const TYPE_NAMES: Partial<Record<NodeType, string>> = {
  account: 'AdAccount',
  campaign: 'AdCampaignGroup',
  adset: 'AdCampaign',
  ad: 'Adgroup',
  creative: 'AdCreative',
  image: 'AdImage',
  pixel: 'AdsPixel',
  audience: 'CustomAudience',
  video: 'Video',
  report: 'AdReportRun',
  activity: 'AdActivity',
};

export const edgeType = (type: NodeType, edge: string): NodeType | undefined => {
  const edges = EDGES[type] ?? {};
  return Object.hasOwn(edges, edge) ? edges[edge] : undefined;
};

/** Refuses an unknown field even where there is no node to show it on. */
export function selectFields(type: NodeType, given: unknown): Selection[] | undefined {
  const check = (on: NodeType, selections: Selection[] = []) => {
    for (const { name, fields } of selections) {
      const edge = edgeType(on, name);
      if (!edge && !READ_FIELDS[on].includes(name)) {
        throw badParam(`Tried accessing nonexisting field (${name}) on node type (${TYPE_NAMES[on] ?? on})`);
      }
      const inner = edge ?? LINKS[name]?.[0];
      if (inner) check(inner, fields);
      else if (fields && on !== 'video' && /^(id|name|status)$|_(id|status|time|budget)$/.test(name))
        throw badParam(`Field ${name} has no subfields`);
    }
  };
  const selections = parseFields(given);
  check(type, selections);
  return selections;
}

const DEFAULT_FIELDS: Partial<Record<NodeType, string>> = {
  account: 'account_id',
  image: 'hash',
  label: 'name',
  page: 'name',
  user: 'name',
  business: 'name',
  study: 'name',
  cell: 'name',
  post: 'created_time,message',
  report: 'account_id,time_ref,time_completed,async_status,async_percent_completion,date_start,date_stop',
};

/** Only what was asked for, and of that only what is set. */
export function present(world: World, node: Node, selections: Selection[] | undefined, url: URL): Data {
  const shown: Data = {};
  for (const { name, modifiers, fields } of selections ?? parseFields(DEFAULT_FIELDS[node.type]) ?? []) {
    const link = LINKS[name];
    if (edgeType(node.type, name)) {
      const nestedUrl = new URL(url.pathname.replace(/(\/v[\d.]+\/).*/, `$1${node.id}/${name}`) + url.search, url);
      nestedUrl.searchParams.set('fields', writeFields(fields) || 'id');
      const page = paginate(listEdge(world, node, name, modifiers), modifiers, nestedUrl, (child) =>
        present(world, child, fields, url),
      );
      // An empty edge is left out altogether.
      if (page.paging) shown[name] = page;
    } else if (link) {
      const linked = world.visible(node.data[link[1]]);
      shown[name] = linked && present(world, linked, fields, url);
    } else {
      shown[name] = fieldOf(world, node, name);
    }
  }
  return { ...shown, id: node.id };
}

const writeFields = (selections: Selection[] = []): string =>
  selections.map(({ name, fields }) => (fields ? `${name}{${writeFields(fields)}}` : name)).join();

const listParams = z.object({
  filtering,
  effective_status: json(z.array(z.string())).optional(),
  title: z.string().optional(),
  hashes: json(z.array(z.string())).optional(),
});
const labelParams = z.object({ ad_label_ids: json(z.array(id)), operator: z.enum(['ALL', 'ANY']).default('ANY') });

function membersOf(world: World, parent: Node, edge: string, type: NodeType): Node[] {
  if (parent.type === 'cell')
    return ((parent.data[edge] ?? []) as string[]).flatMap((member) => world.visible(member) ?? []);
  // The one user reaches the one business, which owns every account.
  return world.childrenOf(type === 'account' ? 'me' : type === 'business' ? '' : parent.id, type, 'visible');
}

export function listEdge(world: World, parent: Node, edge: string, params: Data): Node[] {
  const type = edgeType(parent.type, edge) as NodeType;
  const { filtering: filters, effective_status, hashes, title } = parseParams(listParams, params);
  let nodes = membersOf(world, parent, edge, type);
  if (title && type === 'video') nodes = nodes.filter((video) => String(video.data.title).includes(title));
  if (hashes) nodes = nodes.filter((image) => hashes.includes(String(image.data.hash)));
  if (edge in LABELLED) {
    const { ad_label_ids: wanted, operator } = parseParams(labelParams, params);
    const carries = (node: Node) => (labelId: string) =>
      (node.data.adlabels as Data[] | undefined)?.some((label) => label.id === labelId);
    nodes = nodes.filter((node) => wanted[operator === 'ALL' ? 'every' : 'some'](carries(node)));
  }
  if (type !== 'campaign' && type !== 'adset' && type !== 'ad') {
    const unknown = filters.find(({ field }) => !['id', 'name'].includes(field));
    if (unknown) throw badParam(`Filtering field ${unknown.field} is invalid`);
    return nodes.filter((node) => filters.every((filter) => passes(filter, fieldOf(world, node, filter.field))));
  }

  const all = [
    ...filters,
    ...(effective_status ? [{ field: 'effective_status', operator: 'IN' as const, value: effective_status }] : []),
  ].map((filter) => ({ ...filter, field: filter.field.replace(`${type}.`, '').replace('.', '_') }));
  const statuses = all
    .filter(({ field }) => field === 'effective_status')
    .flatMap(({ value }) => [value].flat().map(String));
  checkStatuses(type, statuses);
  const unknown = all.find(({ field }) => !READ_FIELDS[type].includes(field));
  if (unknown) throw badParam(`Filtering field ${unknown.field} is invalid`);
  if (statuses.length === 0) nodes = nodes.filter((node) => node.data.status !== 'ARCHIVED');
  return nodes.filter(
    (node) =>
      node.data.status !== 'DELETED' && all.every((filter) => passes(filter, fieldOf(world, node, filter.field))),
  );
}

function checkStatuses(type: keyof typeof EFFECTIVE_STATUSES, statuses: string[]) {
  const refuse = (subcode: number, userMessage: string) =>
    new GraphError(100, 'Invalid parameter', { subcode, userMessage });
  if (statuses.includes('DELETED'))
    throw refuse(1_815_001, 'Requesting for deleted objects is not supported in this endpoint.');
  const allowed = EFFECTIVE_STATUSES[type === 'campaign' ? type : 'ad'];
  if (statuses.some((status) => !allowed.includes(status)))
    throw refuse(1_487_561, 'Only certain values may be specified for run status.');
}
