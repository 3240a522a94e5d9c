import { SCOPE_DESCRIPTIONS, type Scope } from '../../../domain/access/principal.js';
import { OAUTH_PAGES } from '../../../services/access/oauth.js';
import type { Visitor } from '../session.js';
import { Button, Buttons, Check, Choices, Form, LonePage } from '../ui/index.js';

interface ConsentProps {
  visitor: Visitor;
  signedQuery: string;
  client: { name: string; publisher?: string; returnsTo: string; scopes: Scope[] };
}

export const ConsentPage = ({ visitor: { workspaces }, signedQuery, client }: ConsentProps) => (
  <LonePage title={`Connect ${client.name}?`}>
    <p>
      {client.publisher ? `That name comes from ${client.publisher}.` : 'It chose that name itself.'} You will be sent
      back to <strong>{client.returnsTo}</strong>. Allow it only if you have just asked to connect.
    </p>
    <Form action={OAUTH_PAGES.consent}>
      <input type="hidden" name="request" value={signedQuery} />
      <Choices
        name="workspaceId"
        label="Workspace"
        options={workspaces.map(({ id, name }) => ({ value: id, label: name }))}
        chosen={workspaces.length === 1 ? workspaces.map(({ id }) => id) : []}
        required
      />
      <fieldset>
        <legend>It may, as far as your role allows</legend>
        {client.scopes.map((scope) => (
          <Check
            key={scope}
            name="scope"
            value={scope}
            label={SCOPE_DESCRIPTIONS[scope]}
            checked
            disabled={scope === 'read'}
          />
        ))}
      </fieldset>
      <p class="soft">It can never approve a change. You can revoke it under Clients and keys.</p>
      <Buttons>
        <Button look="primary" name="decision" value="allow">
          Allow
        </Button>
        <Button name="decision" value="deny" formNoValidate>
          Cancel
        </Button>
      </Buttons>
    </Form>
  </LonePage>
);
