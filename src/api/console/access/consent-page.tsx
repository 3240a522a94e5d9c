import type { Scope } from '../../../domain/access/principal.js';
import { OAUTH_PAGES } from '../../../services/access/oauth.js';
import type { Visitor } from '../session.js';
import { Button, Buttons, Choices, Form, LonePage, optionsOf } from '../ui/index.js';
import { ScopeChoices } from './controls.js';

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
        options={optionsOf(workspaces)}
        chosen={workspaces.length === 1 ? workspaces.map(({ id }) => id) : []}
        required
      />
      <ScopeChoices offered={client.scopes} chosen={client.scopes} />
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
