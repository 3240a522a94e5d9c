import { expect, test } from 'vitest';
import { present } from '../../../src/domain/collections.js';
import { issueSignInLink } from '../../../src/services/access/auth.js';
import { SANDBOX_OWNER } from '../../../src/services/access/people.js';
import { thumbnailOf } from '../../../src/services/changes/thumbnails.js';
import { findProposal } from '../../../src/store/changes/proposals.js';
import { startApp } from '../../support/app.js';
import { useBrowser } from '../../support/browser.js';
import { FOLDERS } from '../../support/drive.js';
import { planning } from './planning.js';

const open = useBrowser();

test('the approver sees pictures, copy and budgets, and what is unticked is dropped with its ads and files', async () => {
  const app = await startApp();
  const { launch, filesIn, image, pageId } = await planning(app);
  const files = await filesIn(FOLDERS.tidy);
  const [post] = await app.meta.list(`${pageId}/published_posts`, 'message');
  const { timeZone } = app.account;
  const adSets = [
    {
      name: 'Women',
      dailyBudget: 30,
      ads: [
        { name: 'Hero', media: files('Hero'), headlines: ['<b>Bold</b>'] },
        { name: 'Lifestyle', media: files('Lifestyle') },
      ],
    },
    {
      name: 'Men',
      startAt: '2090-01-10T12:00:00Z',
      dailyBudget: 12.5,
      ads: [
        { name: 'Unboxing', media: files('Unboxing') },
        { name: 'Plain', media: [image] },
        { name: 'Post', postId: post.id },
      ],
    },
  ];
  const proposal = await launch({ campaigns: [{ name: 'Boots', objective: 'traffic', adSets }] });
  const { page, press, text } = await open(await issueSignInLink(app.auth, SANDBOX_OWNER));
  await page.goto(proposal.approvalUrl);
  for (const shown of [
    'USD 42.50 a day in new budgets',
    'USD 12.50 a day',
    await app.meta.field(pageId, 'name'),
    '<b>Bold</b>',
    `${new Date('2090-01-10T12:00:00Z').toLocaleString('sv-SE', { timeZone })} ${timeZone}`,
    post.message,
    'They keep their own texts, button and destination.',
    'Boots for real winters.',
    'https://shop.example.com/boots',
  ])
    expect(await text()).toContain(shown);

  expect(await page.getByRole('link', { name: post.id }).getAttribute('href')).toBe(
    `https://www.facebook.com/${post.id}`,
  );
  const picture = page.getByAltText('Hero_9x16.png');
  await picture.scrollIntoViewIfNeeded();
  await expect.poll(() => picture.evaluate((img: HTMLImageElement) => img.naturalHeight > img.naturalWidth)).toBe(true);
  const address = new URL((await picture.getAttribute('src')) as string, proposal.approvalUrl).href;
  const outsider = await app.signIn((await app.addMember('member', { accountIds: [] })).email);
  expect((await outsider.open(address)).status).toBe(404);
  expect((await (await app.signIn()).open(`${proposal.approvalUrl}/thumbnails/image:0123`)).status).toBe(404);

  for (const name of ['Lifestyle', 'Men']) await page.getByRole('checkbox', { name, exact: true }).uncheck();
  await press('Approve');
  expect((await app.agent.finished(proposal)).status).toBe('landed');
  const written = (await app.meta.writes()).filter(({ type }) => type !== 'creative');
  const names = written.map(({ type, params }) => (type === 'image' ? type : params.name));
  expect(names.sort()).toEqual(['Boots', 'Hero', 'Women', 'image', 'image', 'image']);
  await expect.poll(text).toMatch(/1 of 1 ad built.*3 of 3 files sent.*USD 30.00 a day in new budgets/s);
});

test('a reused post is shown with its pictures, texts and destinations, or said to be unseen', async () => {
  const app = await startApp();
  const { launch, image, pageId } = await planning(app);
  const linked = (name: string) => ({ name, link: `https://shop.example.com/${name}`, image_hash: image.slice(6) });
  const hero = { ...linked('Wellingtons'), message: 'Dry feet all winter' };
  const carousel = { link: 'https://shop.example.com/', child_attachments: ['Hats', 'Gloves'].map(linked) };
  async function postOf(link_data: object): Promise<string> {
    const object_story_spec = { page_id: pageId, link_data };
    const { id } = await app.meta.post(`${app.account.externalId}/adcreatives`, { object_story_spec });
    return app.meta.field(id, 'effective_object_story_id');
  }
  const [heroId, carouselId] = [await postOf(hero), await postOf(carousel)];
  const owner = await app.signIn();
  async function review(name: string) {
    const adSets = [{ ads: [{ postId: heroId }, { postId: carouselId }] }];
    const { actionId, approvalUrl } = await launch({
      campaigns: [{ name, objective: 'traffic', dailyBudget: 30, adSets }],
    });
    return {
      html: (await owner.open(approvalUrl)).html,
      proposal: present(await findProposal(app.deps.db, actionId), 'proposal'),
    };
  }

  const { html, proposal } = await review('Seen');
  const cards = carousel.child_attachments.flatMap(({ name, link }, index) => [
    `card ${index + 1}: ${name}`,
    `card ${index + 1}: ${link}`,
    `/thumbnails/post:${carouselId}:${index}`,
  ]);
  for (const shown of [hero.message, hero.name, hero.link, `/thumbnails/post:${heroId}:0`, ...cards])
    expect(html).toContain(shown);
  expect(JSON.stringify(proposal)).not.toContain(await app.meta.field(pageId, 'access_token'));

  await app.meta.inject({ kind: 'refusal', method: 'GET', path: heroId });
  const unseen = await review('Unseen');
  expect(unseen.html.split('Meta did not show what this post holds')).toHaveLength(2);
  expect(unseen.html).toContain(`https://www.facebook.com/${heroId}`);

  // Only a real account's pictures are fetched.
  await app.deps.db
    .updateTable('connections')
    .set({ baseUrl: null })
    .where('id', '=', app.account.connectionId)
    .execute();
  const fetchPublic = async (url: unknown) => new Response(String(url), { headers: { 'content-type': 'image/png' } });
  const picture = await thumbnailOf({ ...app.deps, fetchPublic }, proposal, `post:${heroId}:0`);
  expect(picture?.content.toString()).toBe(`https://images.example.com/${hero.image_hash}`);
});

test('a launch of 500 ads fits a phone, a tool result and a plan of modest size', async () => {
  const app = await startApp();
  const { launch, draft, image } = await planning(app);
  const adSets = Array(10).fill({
    ads: Array(50).fill({ media: [image], primaryTexts: ['Long text. '.repeat(40).trim()] }),
  });
  const campaign = { name: 'Boots', objective: 'traffic', dailyBudget: 200, adSets };
  expect(JSON.stringify((await draft({ campaigns: [campaign] })).plan).length).toBeLessThan(600_000);
  const tooMany = await draft({ campaigns: [campaign, { ...campaign, adSets: [{ ads: [{ media: [image] }] }] }] });
  expect(tooMany.faults).toMatchObject([{ code: 'launch_too_large' }]);

  const proposal = await launch({ campaigns: [campaign] });
  expect(proposal.preview).toMatchObject({ rowCount: 511, nextCursor: expect.any(String) });
  expect(JSON.stringify(proposal).length * 2).toBeLessThan(40_000);

  const { page, text } = await open(await issueSignInLink(app.auth, SANDBOX_OWNER));
  await page.setViewportSize({ width: 375, height: 800 });
  await page.goto(proposal.approvalUrl);
  await page.getByText('50 ads, paused').first().click();
  expect((await text()).split('Long text. '.repeat(39)).length - 1).toBe(1);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
});
