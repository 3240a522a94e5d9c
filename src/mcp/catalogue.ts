import type { Principal } from '../domain/access/principal.js';
import { type ArgumentSchemas, envelopedArguments, flatArguments } from './argument-schemas.js';
import { hasRole, lacksScope } from './authority.js';
import { type Front, WORKSPACE_FRONT } from './front.js';
import { isSelected, permitsEffect, type Selection } from './selection.js';
import type { Access, Tool } from './tool.js';

export interface Listing {
  name: string;
  description: string;
  inputSchema: ArgumentSchemas['inputSchema'];
  annotations: { readOnlyHint: boolean; destructiveHint: boolean; idempotentHint: boolean; openWorldHint: boolean };
}

export interface Entry extends Omit<ArgumentSchemas, 'inputSchema'> {
  tool: Tool;
  listing: Listing;
}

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
