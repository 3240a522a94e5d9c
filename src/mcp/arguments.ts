import { z } from 'zod';
import { explainIssue } from '../domain/inputs.js';
import { firstLines } from '../domain/text.js';
import { AdmissionError } from './admission-error.js';

export type JsonSchema = z.core.JSONSchema.JSONSchema;

const FAULTS_SHOWN = 10;

const invalid = (message: string) => new AdmissionError(400, 'invalid_arguments', message);

const pathOf = (path: PropertyKey[]) =>
  path.map((key, index) => (typeof key === 'number' ? `[${key}]` : `${index > 0 ? '.' : ''}${String(key)}`)).join('') ||
  'arguments';

function fromText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/**
 * Some clients send numbers, flags and lists as JSON text, and null for what they leave out. Where the schema leaves
 * no doubt, that is undone. It follows the schema and not the value, so the value's own nesting costs nothing.
 */
function unmangle(value: unknown, schema: JsonSchema | undefined, path: PropertyKey[]): unknown {
  if (!schema) return value;
  if (schema.type === 'string') {
    if (typeof value === 'string' && /[\0\p{Cs}]/u.test(value))
      throw invalid(`${pathOf(path)}: remove the NUL or broken Unicode character.`);
    if (!Number.isInteger(value)) return value;
    if (Number.isSafeInteger(value)) return String(value);
    throw invalid(`${pathOf(path)}: send it as a string, in quotes. A number this long loses digits.`);
  }
  const native = typeof value === 'string' ? fromText(value) : value;
  if (Array.isArray(native)) {
    // Checking each item of an overlong list would only delay the refusal.
    if (native.length > (schema.maxItems ?? Infinity))
      throw invalid(`${pathOf(path)}: give at most ${schema.maxItems} items, not ${native.length}.`);
    return native.map((item, index) => unmangle(item, schema.items as JsonSchema | undefined, [...path, index]));
  }
  const { properties } = schema;
  if (!properties || typeof native !== 'object' || native === null) return native;
  const given = Object.entries(native).filter(([key, item]) => item !== null || !Object.hasOwn(properties, key));
  const schemaOf = (key: string) => (Object.hasOwn(properties, key) ? (properties[key] as JsonSchema) : undefined);
  return Object.fromEntries(given.map(([key, item]) => [key, unmangle(item, schemaOf(key), [...path, key])]));
}

/** Refuses with each faulty field by its path. */
export function parseArguments<T>(given: unknown, shape: z.ZodType<T>, schema: JsonSchema): T {
  const parsed = shape.safeParse(unmangle(given ?? {}, schema, []), { error: explainIssue });
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map((issue) => `${pathOf(issue.path)}: ${issue.message}.`);
  throw invalid(firstLines(faults, FAULTS_SHOWN).join(' '));
}

/** `parseArguments`, for a request that is not a tool's call. */
export function parserOf<T>(shape: z.ZodType<T>): (given: unknown) => T {
  const schema = z.toJSONSchema(shape, { io: 'input' });
  return (given) => parseArguments(given, shape, schema);
}
