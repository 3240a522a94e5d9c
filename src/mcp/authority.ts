import { isAdmin, mayPropose, type Principal, runsWorkspace } from '../domain/access/principal.js';
import type { Access } from './tool.js';

export const ROLE_NAMES: Record<Access['role'], string> = {
  member: 'any member',
  proposer: 'an owner or admin, unless the workspace lets members propose',
  admin: 'an owner or admin',
  workspace_admin: 'an owner or admin of all accounts',
};

export const lacksScope = (principal: Principal, access: Access) =>
  (['read', access.scope] as const).find((scope) => !principal.scopes.includes(scope));

export const hasRole = (principal: Principal, { role }: Pick<Access, 'role'>): boolean =>
  ({
    member: principal.role !== null,
    proposer: mayPropose(principal.role, principal.workspace.membersPropose),
    admin: isAdmin(principal.role),
    workspace_admin: runsWorkspace(principal),
  })[role];
