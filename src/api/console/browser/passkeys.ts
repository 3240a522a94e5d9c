/// <reference lib="dom" />

// Runs on the pages that offer a passkey.

async function ask(path: string, body?: object) {
  const sending = body && {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  };
  const reply = await fetch(`/auth/passkey/${path}`, sending);
  const answer = await reply.json();
  if (answer.code === 'SESSION_NOT_FRESH') throw new Error('sign out and in again, and then add it.');
  if (!reply.ok) throw new Error(answer.message);
  return answer;
}

const CEREMONIES: Record<string, () => Promise<void>> = {
  async add() {
    const publicKey = PublicKeyCredential.parseCreationOptionsFromJSON(await ask('generate-register-options'));
    await ask('verify-registration', { response: await navigator.credentials.create({ publicKey }) });
    location.reload();
  },
  async 'sign-in'() {
    const publicKey = PublicKeyCredential.parseRequestOptionsFromJSON(await ask('generate-authenticate-options'));
    await ask('verify-authentication', { response: await navigator.credentials.get({ publicKey }) });
    location.assign('/sign-in/done');
  },
};

for (const button of document.querySelectorAll<HTMLButtonElement>('button[data-passkey]')) {
  button.addEventListener('click', () =>
    CEREMONIES[button.dataset.passkey ?? '']?.().catch((error: Error) => {
      const notice = document.querySelector('#passkey-problem');
      notice?.removeAttribute('hidden');
      notice?.replaceChildren(`The passkey did not work: ${error.message}`);
    }),
  );
}
