/** Adds the server to Claude Code. Without a key, it signs in with OAuth. */
export const mcpClientLine = (mcpUrl: string, key?: string, name = 'countersign'): string =>
  `claude mcp add --transport http ${name} ${mcpUrl}${key ? ` --header "Authorization: Bearer ${key}"` : ''}`;
