import type { IncomingMessage } from 'node:http';
import { MEGABYTE } from '../../../domain/creatives/image.js';
import { MOST_UPLOAD_BYTES } from '../../../domain/creatives/uploaded-file.js';
import { Refusal } from '../../../domain/refusal.js';
import { visibleText } from '../../../domain/text.js';
import { uploadFile } from '../../../services/creatives/upload-file.js';
import { longBodyOf } from '../../arrival.js';
import { answerErrorsAsJson } from '../../guards.js';
import type { ConsoleKit } from '../kit.js';
import { checkFormToken } from '../session.js';
import { Button, Buttons, Card, Empty, Field, Fields, Form, optionsOf, Select } from '../ui/index.js';
import type { Visit } from '../visit.js';
import { LaunchesFrame } from './pages.js';

const { meta, google_ads: google } = MOST_UPLOAD_BYTES;
const LIMITS = `JPEG, PNG or GIF up to ${meta.image / MEGABYTE} MB, and MP4 or MOV up to ${meta.video / MEGABYTE} MB. Google Ads takes images up to ${google.image / MEGABYTE} MB.`;

const MediaPage = ({ visit, accounts }: { visit: Visit; accounts: { id: string; name: string }[] }) => (
  <LaunchesFrame visit={visit} scripts={['upload']}>
    {visit.is('admin') && accounts.length > 0 ? (
      <Card
        title="Upload to an account's library"
        description="An upload makes no ad and spends nothing. Your agent then finds it with campaign_media."
      >
        <div data-upload={visit.path('/launches/media/file')}>
          <Form>
            <Fields>
              <Select name="accountId" label="Ad account" options={optionsOf(accounts)} />
              <Field
                type="file"
                name="files"
                label="Images and videos"
                accept=".jpg,.jpeg,.png,.gif,.mp4,.m4v,.mov"
                mostBytes={meta.video}
                multiple
                required
              />
            </Fields>
            <p class="soft">{LIMITS}</p>
            <noscript>Uploading needs JavaScript.</noscript>
            <Buttons>
              <Button look="primary" icon="upload" disabled>
                Upload
              </Button>
            </Buttons>
          </Form>
        </div>
        <ul class="list" data-uploads aria-live="polite" hidden />
      </Card>
    ) : (
      <Card>
        <Empty icon="upload" title="Nothing to upload to">
          An owner or admin can upload images and videos to a connected ad account.
        </Empty>
      </Card>
    )}
  </LaunchesFrame>
);

async function* bodyOf(request: IncomingMessage): AsyncIterable<Buffer> {
  try {
    yield* longBodyOf(request);
  } catch {
    throw new Refusal('invalid_file', 'The file did not arrive whole. Send it again.');
  }
}

/** The body is the file itself. */
async function receive(visit: Visit): Promise<string> {
  const { deps, ctx, visitor, query } = visit;
  checkFormToken(deps, ctx, visitor, ctx.get('x-form-token'));
  visit.require('admin');
  const account = (await visit.reach()).require(query.get('accountId') ?? '');
  const name = visibleText(query.get('name') ?? '').trim();
  if (!name || name.length > 200) throw new Refusal('invalid_file', 'Give the file a name of 1 to 200 characters.');
  const sizeBytes = ctx.request.length;
  if (sizeBytes === undefined) throw new Refusal('invalid_file', 'Send the file with its Content-Length.');
  return (await uploadFile(deps, await visit.principal(), account, { name, sizeBytes, bytes: bodyOf(ctx.req) })).id;
}

export function mediaRoutes({ deps, router, page, signedIn, visitOf }: ConsoleKit): void {
  page('/launches/media', async (visit) => <MediaPage visit={visit} accounts={(await visit.reach()).accounts} />);

  router.post(
    '/workspaces/:workspaceId/launches/media/file',
    answerErrorsAsJson(deps),
    signedIn(async (ctx, visitor) => {
      try {
        ctx.body = { path: `/actions/${await receive(visitOf(ctx, visitor))}` };
      } finally {
        // Draining the rest of a refused file lets the browser read the answer.
        ctx.req.removeAllListeners('readable').resume();
      }
    }),
  );
}
