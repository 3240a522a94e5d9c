import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { JsonSchema } from './arguments.js';
import { accountIds } from './inputs.js';
import { needsKey, type Tool } from './tool.js';

export interface CallArguments {
  input: Record<string, unknown>;
  idempotencyKey?: string;
  accountIds?: string[];
  userStatement?: string;
}

/** How a tool's arguments are read, and how they are offered to a client. */
export interface ArgumentSchemas {
  arguments: z.ZodType<CallArguments>;
  /** Every argument that is read, including those that the listing does not offer for this tool. */
  schema: JsonSchema;
  inputSchema: JsonSchema & { type: 'object' };
}

export function toJsonSchema(shape: z.ZodType): JsonSchema {
  const { $schema: _, ...schema } = z.toJSONSchema(shape, {
    io: 'input',
    override({ jsonSchema }) {
      // Both cost a model tokens and tell it nothing.
      if (jsonSchema.format) delete jsonSchema.pattern;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      // Strict clients take an empty schema for a mistake.
      if (isDeepStrictEqual(jsonSchema.additionalProperties, {})) jsonSchema.additionalProperties = true;
    },
  });
  return schema;
}

const ID_LENGTH = 64;

/** Bounds that no sensible call comes near would cost a model tokens for every tool. A call that breaks one is told so. */
const withoutIdleBounds = <T extends JsonSchema>(schema: T): T =>
  JSON.parse(
    JSON.stringify(schema, (key, value) => {
      if (typeof value !== 'number') return value;
      const isIdle = {
        minLength: value <= 1,
        minItems: value <= 1,
        maxLength: value === ID_LENGTH || value >= 4000,
        maximum: value >= 1e6,
      }[key];
      return isIdle ? undefined : value;
    }),
  );

export function flatArguments({ input }: Tool): ArgumentSchemas {
  const schema = toJsonSchema(input);
  return {
    arguments: input.transform(({ idempotency_key: key, ...rest }) => ({
      input: rest,
      idempotencyKey: key as string | undefined,
    })),
    schema,
    inputSchema: { ...schema, type: 'object' },
  };
}

export function envelopedArguments(tool: Tool): ArgumentSchemas {
  const shape = z.strictObject({
    input: tool.input.prefault({}),
    idempotencyKey: z.string().min(8).max(128).optional().describe('Unique. Reuse only to retry'),
    accountIds: accountIds.optional(),
    userStatement: z.string().max(8000).optional(),
  });
  const keyed = Object.values(tool.operations).map(needsKey);
  const schema = toJsonSchema(shape);
  const { idempotencyKey, accountIds: narrowing, userStatement } = schema.properties ?? {};
  const input = toJsonSchema(tool.input);
  const required = [...(input.required ? ['input'] : []), ...(keyed.includes(false) ? [] : ['idempotencyKey'])];
  return {
    arguments: shape,
    schema,
    inputSchema: withoutIdleBounds({
      type: 'object',
      properties: {
        input,
        ...(keyed.includes(true) && { idempotencyKey }),
        ...(tool.narrows && { accountIds: narrowing }),
        userStatement,
      } as JsonSchema['properties'],
      ...(required.length > 0 && { required }),
      additionalProperties: false,
    }),
  };
}
