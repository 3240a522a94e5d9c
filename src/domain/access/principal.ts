export const ROLES = ['owner', 'admin', 'member'] as const;
export type Role = (typeof ROLES)[number];

/** Each scope, as a person is asked for it. */
export const SCOPE_DESCRIPTIONS = {
  read: 'Read accounts, results and proposals',
  'actions:prepare': 'Propose changes, which a person must still approve',
  'campaigns:write': 'Keep campaign drafts, templates and media',
  'integrations:manage': 'Connect, sync, enable and disconnect accounts',
  'workflows:manage': 'Manage automations',
  'knowledge:write': "Edit the workspace's skills and shortcuts",
};
export type Scope = keyof typeof SCOPE_DESCRIPTIONS;
export const SCOPES = Object.keys(SCOPE_DESCRIPTIONS) as Scope[];

export const TOKEN_TIERS = {
  read: ['read'],
  write: ['read', 'actions:prepare'],
  admin: ['read', 'actions:prepare'],
} as const;
export type TokenTier = keyof typeof TOKEN_TIERS;

/** A `console` credential has no token: it stands for a person who acts on the pages. */
export type CredentialKind = 'workspace_key' | 'account_token' | 'oauth' | 'console';

export interface Workspace {
  id: string;
  name: string;
  kind: 'live' | 'sandbox';
  plan: 'active' | 'preview';
  /** Members may propose, for an owner or admin to approve. */
  membersPropose: boolean;
}

/** What a person may reach in one workspace. */
export interface Membership {
  /** Null once the person has left. */
  role: Role | null;
  /** Null for all of its ad accounts. */
  accountIds: string[] | null;
}

/** Who makes an MCP call: a credential, acting for a member, with the role and the accounts that they have now. */
export interface Principal extends Membership {
  credentialId: string;
  credentialKind: CredentialKind;
  clientName: string;
  scopes: Scope[];
  userId: string;
  workspace: Workspace & { frozen: boolean };
}

export const isAdmin = (role: Role | null | undefined): boolean => role === 'owner' || role === 'admin';

/** An admin of some accounts only must not act on what all the accounts share. */
export const runsWorkspace = ({ role, accountIds }: Membership): boolean => isAdmin(role) && accountIds === null;

export const mayPropose = (role: Role | null, membersPropose: boolean): boolean =>
  isAdmin(role) || (role !== null && membersPropose);

export const reachesAll = ({ role, accountIds }: Membership, wanted: string[]): boolean =>
  role !== null && (accountIds === null || wanted.every((id) => accountIds.includes(id)));
