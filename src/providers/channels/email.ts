import type { Letter } from '../../domain/channels/letter.js';
import type { Messenger } from '../messenger.js';
import { PlatformError } from '../platform-error.js';
import type { Transport } from '../send-once.js';
import { postJson } from './post.js';

export interface Smtp {
  /** `smtp://user:password@host:587`, or `smtps://` for TLS from the start. */
  url: string;
  from: string;
}

const UNAVAILABLE = 'No mail server is set. The operator can set COUNTERSIGN_SMTP_URL and COUNTERSIGN_SMTP_FROM.';

/** Text only, so there is no markup to inject. */
function render({ title, paragraphs, facts, sections, link, footer }: Letter) {
  const parts = [
    title,
    facts.map(({ label, value }) => `${label}: ${value}`).join('\n'),
    ...paragraphs,
    ...sections.map(({ heading, lines }) => [heading, ...lines.map((line) => `- ${line}`)].join('\n')),
    link && `${link.label}: ${link.url}`,
    `-- \n${footer}`,
  ];
  return { subject: title, text: `${parts.filter(Boolean).join('\n\n')}\n` };
}

/** The server's own words are left out, since they quote addresses. */
function failureOf(error: unknown): PlatformError {
  const { code = 'no answer', responseCode, message } = error as Error & { code?: string; responseCode?: number };
  const answer = responseCode ? `SMTP ${responseCode}` : code;
  if (code === 'EAUTH')
    return new PlatformError(
      'unauthorized',
      `The mail server refused the sign-in of COUNTERSIGN_SMTP_URL (${answer}).`,
    );
  if (!responseCode && /certificate/i.test(message))
    return new PlatformError(
      'unsent',
      'The certificate of the mail server is not trusted. Check its name and dates, or give its authority in NODE_EXTRA_CA_CERTS.',
    );
  if (code === 'ETLS')
    return new PlatformError('unsent', 'The mail server of COUNTERSIGN_SMTP_URL offered no usable TLS.');
  if (responseCode && responseCode >= 500)
    return new PlatformError('refused', `The mail server refused the message or its addresses (${answer}).`);
  return new PlatformError('unknown', `The mail server did not take the message (${answer}).`);
}

async function sendBySmtp({ url, from }: Smtp, timeoutMs: number, to: string[], letter: Letter) {
  const { createTransport } = await import('nodemailer');
  const { username, password } = new URL(url);
  const mailer = createTransport({
    url,
    // Credentials are never sent in the clear. Some services take their token as the user name.
    requireTLS: Boolean(username || password),
    dnsTimeout: timeoutMs,
    connectionTimeout: timeoutMs,
    greetingTimeout: timeoutMs,
    socketTimeout: timeoutMs,
  });
  try {
    const { rejected } = await mailer.sendMail({
      ...render(letter),
      from,
      // Recipients are a channel's secret, also from each other.
      to: 'undisclosed-recipients:;',
      bcc: to,
      // Mail clients show a repeat with the same id once.
      messageId: `<${letter.id}@countersign.invalid>`,
      headers: { 'Auto-Submitted': 'auto-generated' },
    });
    return rejected.length > 0 ? `The mail server refused ${rejected.length} of ${to.length} recipients.` : undefined;
  } catch (error) {
    throw failureOf(error);
  } finally {
    mailer.close();
  }
}

export const createEmail = (transport: Transport, smtp: Smtp | undefined): Messenger => ({
  unavailable: smtp ? undefined : UNAVAILABLE,
  async send({ target, simulatorUrl }, letter) {
    const to = target.split(',');
    if (simulatorUrl)
      return void (await postJson('The sandbox', transport, `${simulatorUrl}/mail/send`, { to, ...render(letter) }));
    if (!smtp) throw new PlatformError('unsent', UNAVAILABLE);
    return sendBySmtp(smtp, transport.timeoutMs, to, letter);
  },
});
