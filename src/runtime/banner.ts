import { mcpClientLine } from '../domain/access/client-line.js';

export interface Ready {
  url: string;
  mcpUrl: string;
  temporalUiUrl?: string | null;
  signInUrl: string;
  sandbox?: {
    url: string;
    workspaceKey: string;
    accountToken: string;
    approvalHook: { url: string; secret: string };
    signal?: { eventsUrl: string; secretKey: string; publicKey: string };
  };
}

export function announce(ready: Ready, asJson: boolean | undefined): void {
  const { url, mcpUrl, signInUrl, temporalUiUrl, sandbox } = ready;
  const lines = [
    `Countersign is ready at ${url}`,
    `Sign in${sandbox ? ' to the Sandbox workspace (this link works once)' : ''}:\n  ${signInUrl}`,
    sandbox &&
      `Add it to Claude Code (any MCP client takes the same address and header):\n  ${mcpClientLine(mcpUrl, sandbox.workspaceKey, 'countersign-sandbox')}`,
    temporalUiUrl && `Temporal UI:\n  ${temporalUiUrl}`,
    'For real accounts, run in another terminal:\n  npx countersign workspace create "My company" --owner you@example.com\n  npx countersign connect meta',
  ];
  console.log(asJson ? JSON.stringify(ready) : `\n${lines.filter(Boolean).join('\n\n')}\n`);
}
