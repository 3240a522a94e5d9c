import { picturesOf } from '../../domain/campaigns/post.js';
import { atomicStepOf, type Plan } from '../../domain/changes/plan.js';
import { indexBy, present } from '../../domain/collections.js';
import { assetIdOf } from '../../domain/creatives/asset.js';
import { mediaIn } from '../../domain/creatives/media.js';
import { Refusal } from '../../domain/refusal.js';
import { MINUTE } from '../../domain/time.js';
import { attempt, PlatformError } from '../../providers/platform-error.js';
import { getAccounts } from '../../store/access/accounts.js';
import { getStagedMedia, listStagedMedia } from '../../store/changes/media.js';
import type { Proposal } from '../../store/changes/proposals.js';
import { openAccount } from '../access/account-client.js';
import type { Deps } from '../deps.js';
import { driveThumbnail } from '../drive/assets.js';

interface Thumbnail {
  content: Buffer;
  mimeType: string;
}

const REMEMBER_MS = 10 * MINUTE;
const IMAGE_TYPES = /^image\/(jpeg|png|gif|webp)$/;

/** By proposal. A page asks for each thumbnail apart, and together those may cost the account's quota only once. */
const addresses = new Map<string, Promise<Map<string, string> | PlatformError>>();

const stepsOf = ({ rows }: Plan) => rows.flatMap((row) => row.steps);

/** Of the pictures that the plan itself knows where to find. */
const addressesIn = ({ rows, launch }: Plan) => [
  ...Object.entries(atomicStepOf(rows[0])?.pictures ?? {}),
  ...Object.entries(launch?.posts ?? {}).flatMap(([id, post]) => picturesOf(id, post)),
];

/** Null in the sandbox, whose simulators make their addresses up, and which reaches nothing outside. */
async function realAccountOf({ db }: Deps, { accountIds }: Proposal) {
  const account = present((await getAccounts(db, accountIds))[0], 'account');
  return account.baseUrl ? null : account;
}

async function readAddresses(deps: Deps, proposal: Proposal) {
  const account = await realAccountOf(deps, proposal);
  if (!account) return new Map<string, string>();
  const assets = [
    ...indexBy(
      stepsOf(proposal.plan).flatMap(({ set }) => mediaIn(set.media)),
      assetIdOf,
    ).values(),
  ];
  return attempt(present(openAccount(deps, account, 'sync').library, 'creative library').thumbnailUrls(assets));
}

async function fromAccount(deps: Deps, proposal: Proposal, assetId: string): Promise<Thumbnail | null> {
  if (!addresses.has(proposal.id)) {
    addresses.set(proposal.id, readAddresses(deps, proposal));
    setTimeout(() => addresses.delete(proposal.id), REMEMBER_MS).unref();
  }
  const found = await addresses.get(proposal.id);
  const url = found instanceof PlatformError ? undefined : found?.get(assetId);
  return url ? fetched(deps, url) : null;
}

async function fetched(deps: Deps, url: string): Promise<Thumbnail | null> {
  try {
    const reply = await deps.fetchPublic(url);
    const mimeType = reply.headers.get('content-type') ?? '';
    return reply.ok && IMAGE_TYPES.test(mimeType)
      ? { mimeType, content: Buffer.from(await reply.arrayBuffer()) }
      : null;
  } catch (error) {
    if (error instanceof Refusal) return null;
    throw error;
  }
}

/** `name` is the id of one of the plan's upload steps, or of an asset or a post's picture that one of its ads shows. Null if there is no picture to be had. */
export async function thumbnailOf(deps: Deps, proposal: Proposal, name: string): Promise<Thumbnail | null> {
  const steps = stepsOf(proposal.plan);
  if (steps.some(({ set }) => set.media?.some((entry) => entry.endsWith(`=${name}`))))
    return fromAccount(deps, proposal, name);
  const picture = addressesIn(proposal.plan).find(([id]) => id === name);
  if (picture) return (await realAccountOf(deps, proposal)) && fetched(deps, picture[1]);
  const step = steps.find(({ id }) => id === name);
  if (step?.op !== 'upload') throw new Refusal('not_found', 'This proposal has no such image or video.');
  if (step.file?.from === 'drive') return driveThumbnail(deps, proposal.workspaceId, step.file.id);
  const staged = (await listStagedMedia(deps.db, proposal.accountIds)).find(
    ({ sha256 }) => sha256 === step.contentSha256,
  );
  return staged
    ? { mimeType: staged.mimeType, content: await getStagedMedia(deps.db, proposal.workspaceId, staged.sha256) }
    : null;
}
