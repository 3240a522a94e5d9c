import { randomUUID } from 'node:crypto';
import type { RouterContext } from '@koa/router';
import type { z } from 'zod';
import { type Membership, type Principal, SCOPES } from '../../domain/access/principal.js';
import { digestOf } from '../../domain/digest.js';
import { Refusal } from '../../domain/refusal.js';
import { parseArguments } from '../../mcp/arguments.js';
import { hasRole, ROLE_NAMES } from '../../mcp/authority.js';
import { runForData } from '../../mcp/run.js';
import type { Access, Tool } from '../../mcp/tool.js';
import { Reach } from '../../services/access/accounts.js';
import type { Actor } from '../../services/changes/audit.js';
import type { Deps } from '../../services/deps.js';
import { CONSOLE_CLIENT, consoleCredentialOf } from '../../store/access/console-credentials.js';
import { type Frame, frameOf, workspacePath } from './frame.js';
import type { MemberWorkspace, Visitor } from './session.js';

/** A signed-in person's request to a page of one workspace. */
export class Visit {
  private reached?: Promise<Reach>;
  private credential?: Promise<string>;
  /** Names one showing of a form, so that sending it twice acts once. */
  formKey: string = randomUUID();

  constructor(
    readonly deps: Deps,
    readonly ctx: RouterContext,
    readonly visitor: Visitor,
    readonly workspace: MemberWorkspace,
  ) {
    this.frame.workspace = workspace;
  }

  get frame(): Frame {
    return frameOf(this.ctx);
  }

  get query(): URLSearchParams {
    return this.frame.query;
  }

  get actor(): Actor {
    return `user:${this.visitor.userId}`;
  }

  /** The person, with their seat in this workspace. */
  get member(): Membership & { workspaceId: string; userId: string } {
    const { id, role, accountIds } = this.workspace;
    return { workspaceId: id, userId: this.visitor.userId, role, accountIds };
  }

  param(name: string): string {
    return (this.ctx.params[name] ?? '').replaceAll('\0', '');
  }

  path(path = ''): string {
    return workspacePath(this.workspace, path);
  }

  tab(path: string, label: string) {
    const href = this.path(path);
    return { href, label, current: this.frame.path === href };
  }

  /** The accounts that this person may touch. */
  reach(): Promise<Reach> {
    this.reached ??= Reach.of(this.deps.db, this.workspace.id, this.workspace);
    return this.reached;
  }

  is(role: Access['role'] | 'owner'): boolean {
    return role === 'owner' ? this.workspace.role === role : hasRole(this.principalWith(''), { role });
  }

  require(role: Access['role'] | 'owner'): void {
    if (!this.is(role))
      throw new Refusal('forbidden', `That needs ${role === 'owner' ? 'an owner' : ROLE_NAMES[role]}.`);
  }

  /** The person as a tool's caller. What they propose here is recorded as coming from the console. */
  async principal(): Promise<Principal> {
    const { db, clock } = this.deps;
    this.credential ??= consoleCredentialOf(db, this.workspace.id, this.visitor.userId, clock.now());
    return this.principalWith(await this.credential);
  }

  /** Runs a tool as this person, under its own rules for input, role and accounts. */
  async call<Input extends z.ZodObject, Output extends z.ZodObject>(
    tool: Tool & { input: Input; output: Output },
    given: z.input<Input>,
    accountIds?: string[],
  ): Promise<z.output<Output>> {
    const input = parseArguments(given, tool.input, {});
    const access = tool.accessFor(input);
    this.require(access.role);
    const idempotencyKey = digestOf({ form: this.formKey, input });
    const call = { principal: await this.principal(), tool, access, input, accountIds, idempotencyKey };
    return (await runForData(this.deps, call)) as z.output<Output>;
  }

  private principalWith(credentialId: string): Principal {
    const { id, name, kind, plan, membersPropose, frozenAt, role, accountIds } = this.workspace;
    return {
      credentialId,
      credentialKind: 'console',
      clientName: CONSOLE_CLIENT,
      scopes: SCOPES,
      userId: this.visitor.userId,
      role,
      accountIds,
      workspace: { id, name, kind, plan, membersPropose, frozen: frozenAt !== null },
    };
  }
}
