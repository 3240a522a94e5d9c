import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { isAdmin, mayPropose, type Principal, runsWorkspace } from '../domain/access/principal.js';
import type { JsonSchema } from './arguments.js';
import { type Front, WORKSPACE_FRONT } from './front.js';
import { accountIds } from './inputs.js';
import { isSelected, permitsEffect, type Selection } from './selection.js';
import { type Access, needsKey, type Tool } from './tool.js';

export interface CallArguments {
  input: Record<string, unknown>;
  idempotencyKey?: string;
  accountIds?: string[];
  userStatement?: string;
}

export interface Listing {
  name: string;
  description: string;
  inputSchema: JsonSchema & { type: 'object' };
  annotations: { readOnlyHint: boolean; destructiveHint: boolean; idempotentHint: boolean; openWorldHint: boolean };
}

export interface Entry {
  tool: Tool;
  arguments: z.ZodType<CallArguments>;
  /** Every argument that is read, including those that the listing does not offer for this tool. */
  schema: JsonSchema;
  listing: Listing;
}

export const lacksScope = (principal: Principal, access: Access) =>
  (['read', access.scope] as const).find((scope) => !principal.scopes.includes(scope));

export const hasRole = (principal: Principal, { role }: Pick<Access, 'role'>): boolean =>
  ({
    member: principal.role !== null,
    proposer: mayPropose(principal.role, principal.workspace.membersPropose),
    admin: isAdmin(principal.role),
    workspace_admin: runsWorkspace(principal),
  })[role];

/** A set of tools, with their schemas and listings built once. */
export class Catalogue {
  private readonly entries: Map<string, Entry>;

  constructor(tools: Tool[], front = WORKSPACE_FRONT) {
    this.entries = new Map(tools.map((tool) => [tool.name, entryOf(tool, front)]));
  }

  /** Some clients reject a dot in a name, so `a.b` is listed as `a_b`, and both reach it. */
  find(name: string, selection: Selection): Entry | undefined {
    const entry = this.entries.get(name.replace('.', '_'));
    return entry && isSelected(selection, entry.tool) ? entry : undefined;
  }

  /** The tools with at least one operation that the caller may use. */
  listFor({ principal, selection }: { principal: Principal; selection: Selection }): Listing[] {
    const allows = (access: Access) =>
      !lacksScope(principal, access) && hasRole(principal, access) && permitsEffect(selection, access);
    return [...this.entries.values()]
      .filter(({ tool }) => isSelected(selection, tool) && Object.values(tool.operations).some(allows))
      .map(({ listing }) => listing);
  }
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

type Arguments = Pick<Entry, 'arguments' | 'schema'> & Pick<Listing, 'inputSchema'>;

function flatArguments({ input }: Tool): Arguments {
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

function envelopedArguments(tool: Tool): Arguments {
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

function entryOf(tool: Tool, { flat }: Front): Entry {
  const effects = Object.values(tool.operations).map((access) => access.effect);
  const { inputSchema, ...reading } = flat ? flatArguments(tool) : envelopedArguments(tool);
  return {
    tool,
    ...reading,
    listing: {
      name: tool.name,
      description: tool.description,
      inputSchema,
      // A proposal destroys nothing: that takes a person's approval, outside MCP.
      annotations: {
        readOnlyHint: effects.every((effect) => effect === 'read'),
        destructiveHint: Boolean(tool.destructive),
        idempotentHint: true,
        openWorldHint: Boolean(tool.openWorld) || effects.includes('proposal'),
      },
    },
  };
}
