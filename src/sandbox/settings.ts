import { z } from 'zod';

/** What a tester can change while the sandbox runs. */
export const liveSettings = z.strictObject({
  latencyMs: z.number().min(0).max(60_000),
  metaTier: z.enum(['full', 'limited']),
  /** How long what was created or edited stays `IN_PROCESS`. */
  reviewDelaySeconds: z.number().min(0),
  /** How long reads go on showing the state from before a write. */
  readLagMs: z.number().min(0),
  /** Meta is rolling its idempotency header out app by app, and silently ignores it for the rest. */
  metaIdempotency: z.boolean(),
  /** When set, every Meta request must carry the `appsecret_proof` made with it. */
  metaAppSecret: z.string().nullable(),
  /** A Meta report of more rows than this is refused, unless it is asked for as a run. */
  metaSyncReportRows: z.int().min(0),
  /** How long a Meta report run takes. */
  metaReportSeconds: z.number().min(0),
  /** How many of the next Meta report runs fail. It counts down. */
  metaFailingReports: z.int().min(0),
  /** A new Meta creative silently stores only the first of its images or videos. */
  metaKeepsFirstRatio: z.boolean(),
  /** Meta refuses several bodies or titles in a placement rule even when they share a label. */
  metaOneTextPerRule: z.boolean(),
  /** How long an uploaded video stays `processing`. */
  metaVideoSeconds: z.number().min(0),
  /** The size of the pieces in which Meta asks for a video. */
  metaVideoChunkBytes: z
    .int()
    .min(16)
    .max(32 * 1024 * 1024),
  /** The `account_status` of Meta accounts that are not to read as active, by `act_` id. */
  metaAccountStatus: z.record(z.string(), z.literal([1, 2, 3, 7, 8, 9, 100, 101])),
  /** The access level of the Cloud project. Explorer cannot use the Keyword Planner. */
  googleAccess: z.enum(['explorer', 'basic']),
});
export type LiveSettings = z.infer<typeof liveSettings>;

export const DEFAULT_SETTINGS: LiveSettings = {
  latencyMs: 0,
  metaTier: 'full',
  reviewDelaySeconds: 0,
  readLagMs: 0,
  metaIdempotency: false,
  metaAppSecret: null,
  metaSyncReportRows: 20_000,
  metaReportSeconds: 0,
  metaFailingReports: 0,
  metaKeepsFirstRatio: false,
  metaOneTextPerRule: false,
  metaVideoSeconds: 0,
  metaVideoChunkBytes: 5 * 1024 * 1024,
  metaAccountStatus: {},
  googleAccess: 'basic',
};
