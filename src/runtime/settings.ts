import { homedir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { Refusal } from '../domain/refusal.js';

const webAddress = z
  .url({ protocol: /^https?$/, error: 'Write an address that starts with http:// or https://' })
  .transform((url) => url.replace(/\/+$/, ''));
const positive = (error: string) => z.coerce.number({ error }).positive(error);
const seconds = (fallback: number) => positive('Give a number of seconds above 0').default(fallback);

const whole = (least: number, most: number) => {
  const error = `Give a whole number from ${least} to ${most}`;
  return z.coerce.number({ error }).int(error).min(least, error).max(most, error);
};

const listOf = <T>(item: z.ZodType<T, string>) =>
  z
    .string()
    .default('')
    .transform((text) => text.split(/[\s,]+/).filter(Boolean))
    .pipe(z.array(item));

const variables = z.object({
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, 'Write an address that starts with postgres://')
    .optional(),
  TEMPORAL_ADDRESS: z
    .string()
    .regex(/^[^/\s]+$/, 'Write it as host:port, such as temporal.example.com:7233')
    .optional(),
  TEMPORAL_TASK_QUEUE: z.string().default('countersign'),
  TEMPORAL_UI_URL: webAddress.optional(),
  COUNTERSIGN_DATA_DIR: z
    .string()
    .default(() => join(process.env.XDG_DATA_HOME || join(homedir(), '.local/share'), 'countersign')),
  COUNTERSIGN_SECRET: z.string().min(32, 'Use at least 32 random characters').optional(),
  COUNTERSIGN_ENCRYPTION_KEYS: listOf(
    z.string().min(32, 'Use keys of at least 32 random characters, with commas between'),
  ),
  COUNTERSIGN_ALLOWED_ORIGINS: listOf(webAddress.transform((url) => new URL(url).origin)),
  COUNTERSIGN_TRUSTED_PROXIES: whole(0, 10).default(0),
  COUNTERSIGN_OIDC_ISSUER: webAddress.optional(),
  COUNTERSIGN_OIDC_CLIENT_ID: z.string().optional(),
  COUNTERSIGN_OIDC_CLIENT_SECRET: z.string().optional(),
  COUNTERSIGN_META_APP_ID: z.string().optional(),
  COUNTERSIGN_META_APP_SECRET: z.string().optional(),
  COUNTERSIGN_META_LOGIN_CONFIG_ID: z.string().optional(),
  COUNTERSIGN_META_LOGIN_URL: webAddress.default('https://www.facebook.com'),
  COUNTERSIGN_HOST: z.string().default('127.0.0.1'),
  COUNTERSIGN_URL: webAddress
    .refine((url) => URL.parse(url)?.pathname === '/', 'Give the origin alone, without a path')
    .optional(),
  COUNTERSIGN_LOG_LEVEL: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('warn'),
  COUNTERSIGN_MONITOR_PORT: whole(1, 65_535).optional(),
  COUNTERSIGN_SHUTDOWN_SECONDS: seconds(25),
  COUNTERSIGN_HISTORY_DAYS: whole(100, 36_500).default(800),
  COUNTERSIGN_RATE_LIMIT_SCALE: positive('Give a number above 0').default(1),
  COUNTERSIGN_POSTGRES_BIN: z.string().optional(),
  COUNTERSIGN_TEMPORAL_BIN: z.string().optional(),
  COUNTERSIGN_META_URL: webAddress.default('https://graph.facebook.com'),
  COUNTERSIGN_META_VERSION: z
    .string()
    .regex(/^v\d+\.\d+$/, 'Write it like v27.0')
    .default('v27.0'),
  COUNTERSIGN_GOOGLE_ADS_URL: webAddress.default('https://googleads.googleapis.com'),
  COUNTERSIGN_GOOGLE_ADS_VERSION: z
    .string()
    .regex(/^v\d+$/, 'Write it like v26')
    .default('v26'),
  COUNTERSIGN_GOOGLE_ADS_ACCESS_LEVEL: z.enum(['explorer', 'basic', 'standard']).default('explorer'),
  COUNTERSIGN_GOOGLE_ADS_DEVELOPER_TOKEN: z.string().optional(),
  COUNTERSIGN_SLACK_URL: webAddress.default('https://hooks.slack.com'),
  COUNTERSIGN_SLACK_SIGNING_SECRET: z.string().min(16, "Copy the Slack app's whole signing secret").optional(),
  COUNTERSIGN_DISCORD_URL: webAddress.default('https://discord.com'),
  COUNTERSIGN_SMTP_URL: z
    .url({ protocol: /^smtps?$/, error: 'Write it like smtp://user:password@host:587' })
    .optional(),
  COUNTERSIGN_SMTP_FROM: z.string().includes('@', { error: 'Give an email address' }).optional(),
  COUNTERSIGN_DRIVE_URL: webAddress.default('https://www.googleapis.com/drive'),
  COUNTERSIGN_SOURCES_URL: webAddress.optional(),
  COUNTERSIGN_GOOGLE_OAUTH_URL: webAddress.optional(),
  COUNTERSIGN_GOOGLE_CLIENT_ID: z.string().optional(),
  COUNTERSIGN_GOOGLE_CLIENT_SECRET: z.string().optional(),
  COUNTERSIGN_MODEL_URL: webAddress.optional(),
  COUNTERSIGN_MODEL: z.string().optional(),
  COUNTERSIGN_MODEL_KEY: z.string().optional(),
  COUNTERSIGN_MODEL_DAILY_TOKENS: whole(1, 1_000_000_000).default(500_000),
  COUNTERSIGN_SEND_WINDOW_SECONDS: seconds(5),
  COUNTERSIGN_PLATFORM_TIMEOUT_SECONDS: seconds(20),
  COUNTERSIGN_SETTLE_SECONDS: seconds(20),
  COUNTERSIGN_SEARCH_SECONDS: seconds(600),
});

const PAIRS = [
  ['COUNTERSIGN_MODEL_URL', 'COUNTERSIGN_MODEL'],
  ['COUNTERSIGN_SMTP_URL', 'COUNTERSIGN_SMTP_FROM'],
  ['COUNTERSIGN_OIDC_ISSUER', 'COUNTERSIGN_OIDC_CLIENT_ID'],
  ['COUNTERSIGN_META_APP_ID', 'COUNTERSIGN_META_APP_SECRET'],
  ['COUNTERSIGN_GOOGLE_CLIENT_ID', 'COUNTERSIGN_GOOGLE_CLIENT_SECRET'],
] as const;

const environment = variables.superRefine((given, context) => {
  for (const [one, other] of PAIRS) {
    if (!given[one] !== !given[other])
      context.addIssue({ code: 'custom', path: [one], message: `Set it together with ${other}, or neither` });
  }
  if (given.COUNTERSIGN_TRUSTED_PROXIES > 0 && !given.COUNTERSIGN_URL) {
    const message = 'Behind a proxy, set it to the address that people use, such as https://ads.example.com';
    context.addIssue({ code: 'custom', path: ['COUNTERSIGN_URL'], message });
  }
});

export type Settings = z.infer<typeof environment>;

/** Where tokens are sent. A command beside a running server must use the same. */
export const PLATFORM_ADDRESSES = [
  'COUNTERSIGN_META_URL',
  'COUNTERSIGN_GOOGLE_ADS_URL',
  'COUNTERSIGN_DRIVE_URL',
  'COUNTERSIGN_SOURCES_URL',
  'COUNTERSIGN_SLACK_URL',
  'COUNTERSIGN_DISCORD_URL',
  'COUNTERSIGN_GOOGLE_OAUTH_URL',
] as const;

export function readSettings(env: NodeJS.ProcessEnv = process.env): Settings {
  // Compose passes a variable that is not set as an empty one.
  const parsed = environment.safeParse(Object.fromEntries(Object.entries(env).filter(([, value]) => value !== '')));
  if (parsed.success) return parsed.data;
  throw new Refusal(
    'invalid_setting',
    parsed.error.issues.map(({ path, message }) => `${String(path[0])}: ${message}.`).join('\n'),
  );
}

export function parseWebAddress(option: string, value: string): string {
  const parsed = webAddress.safeParse(value);
  if (parsed.success) return parsed.data;
  throw new Refusal('invalid_option', `${option}: ${parsed.error.issues[0]?.message}.`);
}

/** A mistyped name would otherwise leave its setting at the default, unnoticed. */
export const unknownSettings = (env: NodeJS.ProcessEnv = process.env): string[] =>
  Object.keys(env).filter((name) => /^COUNTERSIGN_(?!KEY$|TEST_)/.test(name) && !(name in variables.shape));
