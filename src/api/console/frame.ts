import type { Context } from 'koa';
import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import { present } from '../../domain/collections.js';
import type { MemberWorkspace, Visitor } from './session.js';

/** What the layout and the forms know of the request, so that no page has to pass it down. */
export interface Frame {
  now: Date;
  method: string;
  /** The page's own path. Its forms post to addresses just below it. */
  path: string;
  query: URLSearchParams;
  /** It is shown in answer to one of its own forms. */
  answersForm?: true;
  visitor?: Visitor;
  workspace?: MemberWorkspace;
  /** What the form before this page achieved. */
  flash?: string;
  /** A form of this page that was refused, to be shown again as it was filled in. */
  refused?: { name: string; values: URLSearchParams; message: string };
}

export const frameOf = (ctx: Context): Frame => ctx.state.frame;

export const FrameContext = createContext<Frame | undefined>(undefined);

export const useFrame = (): Frame => present(useContext(FrameContext), 'frame');

export const workspacePath = ({ id }: { id: string }, path = ''): string => `/workspaces/${id}${path}`;

/** The page's address with some of its query changed. Undefined removes a name. */
export function withQuery(
  { path, query }: Pick<Frame, 'path' | 'query'>,
  changes: Record<string, string | undefined> = {},
): string {
  const next = new URLSearchParams(query);
  for (const [name, value] of Object.entries(changes)) {
    if (value === undefined) next.delete(name);
    else next.set(name, value);
  }
  return next.size > 0 ? `${path}?${next}` : path;
}
