import { mcpClientLine } from '../../../domain/access/client-line.js';
import { Copyable, Disclosure } from '../ui/index.js';

/** How to point each kind of client at this server. Without a key, a client signs in through the browser. */
export function ClientGuide({ mcpUrl, token }: { mcpUrl: string; token?: string }) {
  const server = { url: mcpUrl, ...(token && { headers: { Authorization: `Bearer ${token}` } }) };
  return (
    <div class="stack tight">
      <Disclosure summary="Claude Code" open>
        <Copyable text={mcpClientLine(mcpUrl, token)} />
      </Disclosure>
      <Disclosure summary="Cursor, and others that read mcp.json">
        <Copyable text={JSON.stringify({ mcpServers: { countersign: server } }, null, 2)} />
      </Disclosure>
      {!token && (
        <Disclosure summary="Claude, ChatGPT and any other client">
          <p class="soft">
            Add a custom connector with this address, and choose OAuth. A client that runs in the cloud needs it to be
            public, over HTTPS.
          </p>
          <Copyable text={mcpUrl} />
        </Disclosure>
      )}
    </div>
  );
}
