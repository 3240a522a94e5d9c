import { z } from 'zod';
import { clipped } from '../text.js';
import { IDENTITY_FIELDS, type IdentityField } from './identity.js';
import { VERIFICATION_EVENT } from './signal.js';
import { cleanAddress, holdsEmail } from './stray-identity.js';

/** An event as senders write it: Meta's own fields, with `consent`, `test` and `modeled`. */

const MOST_EVENT_CHARACTERS = 16_384;
const MOST_NESTING = 4;

export interface Flaw {
  field: string;
  message: string;
}

const ACTION_SOURCES = [
  'website',
  'email',
  'phone_call',
  'chat',
  'physical_store',
  'system_generated',
  'other',
] as const;
const CURRENCIES = new Set(Intl.supportedValuesOf('currency'));
const isUnreserved = (text: string) => text !== VERIFICATION_EVENT;
const RESERVED = 'That is kept for the verification event. Choose another.';

const address = z
  .string()
  .max(2048)
  .refine(
    (text) => /^https?:\/\//i.test(text) && URL.canParse(text),
    'Give an address that starts with http:// or https://.',
  )
  .overwrite(cleanAddress);
/** Ids come from databases as numbers. Past 2^53 one has already lost digits, and is refused. */
const orWholeNumber = <Shape extends z.ZodType>(shape: Shape) =>
  z.preprocess((value) => (Number.isSafeInteger(value) ? String(value) : value), shape);

const identifier = z.string().max(256);
const identifiers = z.union(
  [identifier, z.array(identifier.nullable()).max(5)],
  'Give text of up to 256 characters, or a list of up to 5.',
);
const hashedFields = Object.fromEntries(IDENTITY_FIELDS.map((field) => [field, identifiers.optional()]));

const userData = z.strictObject({
  ...(hashedFields as Record<IdentityField, z.ZodOptional<typeof identifiers>>),
  external_id: orWholeNumber(identifiers).optional(),
  client_ip_address: z.union([z.ipv4(), z.ipv6()], 'Give one IPv4 or IPv6 address.').optional(),
  client_user_agent: z.string().max(1024).optional(),
  fbp: z
    .string()
    .regex(/^fb\.\d\.\d+\.\S{1,200}$/, 'Give the value of the _fbp cookie.')
    .optional(),
  fbc: z
    .string()
    .regex(/^fb\.\d\.\d+\.\S{1,1000}$/, 'Give the value of the _fbc cookie: fb.1.<milliseconds>.<fbclid>.')
    .optional(),
  lead_id: z
    .string()
    .regex(/^\d{1,20}$/, "Give Meta's id of the lead, a string of digits.")
    .optional(),
});

const misplaced = z.never('Put it in user_data, where it is hashed.').optional();

const misplacedTestCode = z.never('Put it beside data, or set "test": true in the event.').optional();

const customData = z.looseObject({
  value: z
    .preprocess(
      // Tag managers write amounts as text. Three decimals could be a thousands separator.
      (value) => (typeof value === 'string' && /^\d+(\.\d{1,2})?$/.test(value) ? Number(value) : value),
      z.number('Give a number in major units, such as 49.9.').min(0).max(1e12),
    )
    .optional(),
  currency: z
    .string()
    .toUpperCase()
    .refine((code) => CURRENCIES.has(code), 'Give an ISO 4217 code, such as USD.')
    .optional(),
  email: misplaced,
  phone: misplaced,
  test_event_code: misplacedTestCode,
});

export const eventShape = z.strictObject(
  {
    consent: z.literal('granted', 'Say "granted" or "denied": no event is taken without it.'),
    event_id: orWholeNumber(
      z
        .string('Give text that is the same each time this event is sent.')
        .max(128)
        .refine(
          (id) => id.length > 128 || !holdsEmail(id),
          'An id is kept unhashed. Give one without an email address.',
        )
        .refine(isUnreserved, RESERVED),
    ),
    event_name: z
      .string('Give a name, such as Purchase.')
      .regex(/^[\p{L}\p{N}][\p{L}\p{N} _.:-]{0,49}$/u, 'Use up to 50 letters, digits, spaces and _ . : -')
      .refine(isUnreserved, RESERVED),
    event_time: z.int('Give whole seconds since 1970.').optional(),
    action_source: z.enum(ACTION_SOURCES).default('website'),
    event_source_url: address.optional(),
    referrer_url: address.optional(),
    user_data: userData.default({}),
    custom_data: customData.optional(),
    opt_out: z.boolean().optional(),
    data_processing_options: z.array(z.literal('LDU')).max(1).optional(),
    data_processing_options_country: z.int().min(0).optional(),
    data_processing_options_state: z.int().min(0).optional(),
    test: z.boolean().optional(),
    modeled: z.boolean().optional(),
    test_event_code: misplacedTestCode,
  },
  'Give each event as a JSON object.',
);

export type GivenEvent = z.output<typeof eventShape>;

export function flawOf(issue: z.core.$ZodIssue): Flaw {
  if (issue.code !== 'unrecognized_keys') return { field: issue.path.join('.'), message: issue.message };
  const remedy =
    issue.path.length > 0
      ? `Use Meta's names, such as ${IDENTITY_FIELDS.slice(0, 4).join(', ')}.`
      : 'Put your own in custom_data.';
  return {
    field: [...issue.path, issue.keys[0]?.slice(0, 50)].join('.'),
    message: `There is no such field. ${remedy}`,
  };
}

/** Postgres can store neither. */
const UNSTORABLE = /[\0\p{Cs}]/u;

/**
 * Bounds an event's size and depth before anything else reads it. On the way it deletes null and empty fields,
 * which senders write for what they do not know.
 */
export function prune(event: unknown): Flaw | undefined {
  let room = MOST_EVENT_CHARACTERS;
  const path: string[] = [];
  const flaw = (message: string) => ({ field: clipped(path.join('.'), 100), message });

  function visit(value: unknown): Flaw | undefined {
    room -= typeof value === 'string' ? value.length + 2 : 4;
    if (room < 0) return flaw(`The event is over ${MOST_EVENT_CHARACTERS} characters. Send less in it.`);
    if (typeof value === 'string')
      return UNSTORABLE.test(value) ? flaw('Remove the null character or half surrogate pair.') : undefined;
    if (typeof value !== 'object' || value === null) return undefined;
    if (path.length >= MOST_NESTING) return flaw(`Nest an event at most ${MOST_NESTING} levels deep.`);
    const fields = value as Record<string, unknown>;
    const isList = Array.isArray(value);
    for (const key of isList ? value.keys() : Object.keys(fields)) {
      const item = fields[key];
      path.push(String(key));
      const found = (isList ? undefined : visit(key)) ?? visit(item);
      if (found) return found;
      path.pop();
      if (!isList && (item === null || item === '')) delete fields[key];
    }
    return undefined;
  }
  return visit(event);
}
