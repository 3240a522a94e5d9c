import { z } from 'zod';
import { renewalRemedy } from '../../domain/access/connection.js';
import { MINUTE, SECOND } from '../../domain/time.js';
import { type Failure, PlatformError, type PlatformErrorKind, quoted } from '../platform-error.js';
import type { Reply } from '../send-once.js';

const adsError = z.object({
  errorCode: z.record(z.string(), z.string()).default({}),
  message: z.string().optional(),
  location: z
    .object({
      fieldPathElements: z.array(z.object({ fieldName: z.string(), index: z.number().optional() })).default([]),
    })
    .prefault({}),
  trigger: z.object({ stringValue: z.string().optional() }).prefault({}),
  details: z
    .object({
      policyFindingDetails: z
        .object({ policyTopicEntries: z.array(z.object({ topic: z.string().optional() })).default([]) })
        .prefault({}),
      quotaErrorDetails: z.object({ rateScope: z.string().optional(), retryDelay: z.string().optional() }).prefault({}),
    })
    .prefault({}),
});

const errorShape = z.object({
  error: z.object({
    message: z.string().default(''),
    status: z.string().optional(),
    details: z.array(z.object({ requestId: z.string().optional(), errors: z.array(adsError).optional() })).default([]),
  }),
});

/** One of the errors in a refusal. */
export interface Complaint {
  code: string;
  message: string;
  path: { fieldName: string; index?: number }[];
}

export const describeComplaint = ({ code, message }: Complaint): string => `Google Ads said: ${message} (${code})`;

/** A refusal of what a mutate holds, with all that Google found wrong. */
export class Rejection extends PlatformError {
  constructor(
    { kind, message, details }: PlatformError,
    readonly complaints: Complaint[],
  ) {
    super(kind, message, details);
  }
}

function complaintOf(error: z.infer<typeof adsError>, secrets: string[]): Complaint {
  const [, name = ''] = Object.entries(error.errorCode)[0] ?? [];
  const topics = error.details.policyFindingDetails.policyTopicEntries.flatMap(({ topic }) => topic ?? []);
  const { stringValue } = error.trigger;
  const said = [
    error.message,
    topics.length > 0 && `Policy: ${topics.join(', ')}.`,
    stringValue && `About "${stringValue}".`,
  ];
  return {
    code: Object.entries(error.errorCode).flat().join('.'),
    message: [quoted(said.filter(Boolean).join(' '), secrets), REMEDIES[name]].filter(Boolean).join(' '),
    path: error.location.fieldPathElements,
  };
}

const KINDS: [code: RegExp, PlatformErrorKind][] = [
  [/^quotaError\..*(EXHAUSTED|CONSUMPTION)$|\.CONCURRENT_MODIFICATION$/, 'throttled'],
  [/^internalError\./, 'unknown'],
  [/^authenticationError\.|\.(USER_PERMISSION_DENIED|CUSTOMER_NOT_ENABLED)$/, 'unauthorized'],
  [/\.RESPONSE_SIZE_LIMIT_EXCEEDED$/, 'too_much_data'],
  [/\.RESOURCE_NOT_FOUND$/, 'not_found'],
];

const NEWER_VERSION = 'If Google has retired this version of its API, set a newer COUNTERSIGN_GOOGLE_ADS_VERSION.';

const REMEDIES: Record<string, string> = {
  USER_PERMISSION_DENIED: `The account may have moved to another manager. ${renewalRemedy('google_ads')}`,
  CUSTOMER_NOT_ENABLED: 'Reactivate the account in Google Ads.',
  CLOUD_PROJECT_NOT_APPROVED_FOR_PRODUCTION: "Apply for Explorer or Basic access for the OAuth client's Cloud project.",
  EU_POLITICAL_ADVERTISING_DECLARATION_REQUIRED: 'Declare in Google Ads whether each campaign has EU political ads.',
  UNSUPPORTED_VERSION: NEWER_VERSION,
  HTTP_404: NEWER_VERSION,
};

function kindOf(code: string, status: number, isGoogles: boolean): PlatformErrorKind {
  const named = KINDS.find(([pattern]) => pattern.test(code))?.[1];
  if (named) return named;
  if (status === 429) return 'throttled';
  if (status === 401) return 'unauthorized';
  // 408 and 499 end a request without saying how far it got.
  const isRefusal = (isGoogles || status === 404) && status >= 400 && status < 499 && status !== 408;
  return isRefusal ? 'refused' : 'unknown';
}

export const requestIdOf = ({ headers }: Reply): string | undefined => headers['request-id']?.toString();

export function classifyFailure(reply: Reply, secrets: string[]): Failure {
  const error = errorShape.safeParse(reply.body).data?.error;
  const failure = error?.details.find(({ errors }) => errors?.length);
  const [first, ...others] = failure?.errors ?? [];
  const code = Object.entries(first?.errorCode ?? {})[0]?.join('.') ?? error?.status ?? `HTTP_${reply.status}`;
  const kind = kindOf(code, reply.status, Boolean(error));
  const traceId = failure?.requestId ?? requestIdOf(reply);
  const path = first?.location.fieldPathElements.map(({ fieldName }) => fieldName);
  const field = path?.filter((name) => name !== 'mutate_operations').join('.') || undefined;

  const said = [first?.message ?? error?.message, ...others.map(({ message }) => message)].join(' ');
  const facts = [`code ${code}`, field && `field ${field}`, traceId && `request ${traceId}`].filter(Boolean).join(', ');
  const remedy = REMEDIES[code.replace(/.*\./, '')] ?? (kind === 'unauthorized' ? renewalRemedy('google_ads') : '');
  const opening = error ? `Google Ads said: ${quoted(said, secrets)}` : 'Google Ads gave no usable answer';
  const message = `${opening} (${facts}). ${remedy}`.trim();
  if (kind !== 'throttled') {
    const plain = new PlatformError(kind, message, { code, field, traceId });
    const complaints = (failure?.errors ?? []).map((one) => complaintOf(one, secrets));
    return { error: plain.permanent && complaints.length > 0 ? new Rejection(plain, complaints) : plain };
  }

  const { rateScope, retryDelay = '' } = first?.details.quotaErrorDetails ?? {};
  const usualWait = code.endsWith('CONCURRENT_MODIFICATION') ? 2 * SECOND : MINUTE / 2;
  const retryAfterMs = Math.ceil(Number.parseFloat(retryDelay) * SECOND) || usualWait;
  return {
    error: new PlatformError(kind, message, { code, traceId, retryAfterMs }),
    // The quota that we keep is the whole project's, so one account's throttle must not block it.
    blockedForMs: rateScope === 'DEVELOPER' ? retryAfterMs : undefined,
  };
}
