import type { z } from 'zod';
import type { Permission } from '../domain/access/permissions.js';
import type { Principal, Scope } from '../domain/access/principal.js';
import type { Plan } from '../domain/changes/plan.js';
import type { Reach } from '../services/access/accounts.js';
import type { ProposalView } from '../services/changes/proposal-view.js';
import type { ProposalRequest } from '../services/changes/propose.js';
import type { Deps } from '../services/deps.js';
import type { ProposalSummary } from './proposal-summary.js';

export const AREAS = [
  'access',
  'reporting',
  'creatives',
  'campaigns',
  'changes',
  'launcher',
  'signals',
  'integrations',
  'automations',
  'knowledge',
] as const;
export type Area = (typeof AREAS)[number];

/** What an operation does, and who may ask for it. The effect decides hints, idempotency and approval. */
export interface Access {
  effect: 'read' | 'change' | 'proposal';
  scope: Scope;
  /** A `proposer` is an admin, or a member where the workspace allows it. A `workspace_admin` has all its accounts. */
  role: 'member' | 'proposer' | 'admin' | 'workspace_admin';
  /** On the account catalogue, the scopes under the names that it gives them. */
  permissions?: Permission[];
  /** A change that is harmless to repeat, and so takes no idempotency key. */
  keyless?: true;
}

export const READ: Access = { effect: 'read', scope: 'read', role: 'member' };
export const PROPOSAL: Access = { effect: 'proposal', scope: 'actions:prepare', role: 'proposer' };
export const change = (scope: Scope): Access => ({ effect: 'change', scope, role: 'admin' });

export const needsKey = ({ effect, keyless }: Access): boolean => effect !== 'read' && !keyless;

/** What a running tool is given. */
export interface Call {
  deps: Deps;
  principal: Principal;
  /** What the user asked for, in their own words, if the caller passed it on. */
  userStatement: string | undefined;
  /** The accounts that this call may touch. */
  reach(): Promise<Reach>;
  /** What `propose` would return, with nothing saved. */
  rehearse(plan: Plan, reason: string): Promise<ProposalSummary>;
  /** `alongside` commits with the proposal, or neither does. */
  propose(plan: Plan, reason: string, alongside?: ProposalRequest['alongside']): Promise<ProposalSummary>;
  /** `propose`, for a tool that reports a proposal in a form of its own. */
  submit(plan: Plan, reason: string, alongside?: ProposalRequest['alongside']): Promise<ProposalView>;
}

interface Definition<Input extends z.ZodObject, Output extends z.ZodObject> {
  name: string;
  area: Area;
  /** Part of the small set for daily work. */
  core?: true;
  /** It removes something at once, with no approval. */
  destructive?: true;
  /** Left out of the connection's history, which it would only copy. */
  unrecorded?: true;
  /** Inputs that hold a file, of which the history keeps only the length. */
  files?: string[];
  /** It reads from a platform at the time of asking. */
  openWorld?: true;
  description: string;
  /** One access for the whole tool, or one for each of its operations with a way to tell which an input asks for. */
  access: Access | { operations: Record<string, Access>; choose(input: z.output<Input>): string };
  /** Whether the call's `accountIds` may narrow it. */
  narrows: boolean;
  input: Input;
  /** Also an allowlist: what it does not name is not returned. */
  output: Output;
  run(input: z.output<Input>, call: Call): Promise<z.input<Output>>;
  /** Its answer when a proposal's key is used again, if that is not the usual summary. */
  report?(view: ProposalView, call: Call): Promise<z.input<Output>>;
}

export interface Tool extends Omit<Definition<z.ZodObject, z.ZodObject>, 'access'> {
  operations: Record<string, Access>;
  accessFor(input: Record<string, unknown>): Access;
}

export function defineTool<Input extends z.ZodObject, Output extends z.ZodObject>(
  definition: Definition<Input, Output>,
): Tool & { input: Input; output: Output } {
  const { access, ...rest } = definition as Definition<z.ZodObject, z.ZodObject>;
  const { operations, choose } =
    'effect' in access ? { operations: { call: access } as Record<string, Access>, choose: () => 'call' } : access;
  const { input, output } = definition;
  return { ...rest, input, output, operations, accessFor: (input) => operations[choose(input)] as Access };
}
