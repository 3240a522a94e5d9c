import { APIError } from 'better-auth/api';
import { Refusal } from '../../../domain/refusal.js';
import { PASSWORD_LENGTH, supportsPasskeys } from '../../../services/access/auth.js';
import type { ConsoleKit } from '../kit.js';
import { headersOf, passOnCookies } from '../session.js';
import { AccountPage } from './account-page.js';

export function accountRoutes({ deps, auth, pageAt }: ConsoleKit): void {
  const hasPassword = async (headers: Headers) =>
    (await auth.api.listUserAccounts({ headers })).some(({ providerId }) => providerId === 'credential');

  pageAt(
    '/account',
    (ctx, visitor) => ({ ctx, visitor, headers: headersOf(ctx) }),
    async ({ visitor, headers }) => {
      const [hasOne, passkeys] = await Promise.all([
        hasPassword(headers),
        supportsPasskeys(deps) ? auth.api.listPasskeys({ headers }) : null,
      ]);
      return <AccountPage {...{ visitor, passkeys }} hasPassword={hasOne} />;
    },
  )
    .onForm('password', async ({ ctx, headers }, form) => {
      const newPassword = form.get('newPassword') ?? '';
      const body = { newPassword, currentPassword: form.get('currentPassword') ?? '', revokeOtherSessions: true };
      try {
        if (await hasPassword(headers))
          passOnCookies(ctx, (await auth.api.changePassword({ body, headers, returnHeaders: true })).headers);
        else await auth.api.setPassword({ body: { newPassword }, headers });
      } catch (error) {
        if (!(error instanceof APIError)) throw error;
        const { min, max } = PASSWORD_LENGTH;
        throw new Refusal(
          'invalid_password',
          `${error.message}. Give your current password, if you have one, and a new one of ${min} to ${max} characters.`,
        );
      }
      return 'Saved.';
    })
    .onForm('remove-passkey', async ({ headers }, form) => {
      const passkey = (await auth.api.listPasskeys({ headers })).find(({ id }) => id === form.get('id'));
      if (passkey) await auth.api.deletePasskey({ body: { id: passkey.id }, headers });
    });
}
