/** The pages of a workspace that need no id, as paths below its own. */
export const WORKSPACE_PAGES = [
  '',
  '?view=all',
  '/history',
  '/accounts',
  '/accounts/pacing',
  '/launches',
  '/launches/batches',
  '/launches/media',
  '/signals',
  '/automations',
  '/integrations',
  '/connections',
  '/channels',
  '/slack',
  '/policy',
  '/standard',
  '/members',
  '/start',
  '/tools',
  '/tools/changes_propose',
];

/** Below an automation's own path. */
export const AUTOMATION_TABS = ['', '/edit', '/revisions', '/preview', '/replay'];
