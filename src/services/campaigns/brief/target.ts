import type { Target } from '../../../domain/campaigns/brief/describe.js';
import { choicesOf } from '../../../domain/campaigns/brief/questionnaire.js';
import { describeEntity, type Entity, nameOf } from '../../../domain/campaigns/entity.js';
import { isClosed } from '../../../domain/campaigns/fields.js';
import type { Interview } from './interview.js';

const NEW = /^new([ _]campaign)?$/i;
const BY_ID = /^(?:(campaign|ad[ _]?set|ad_group):\s*)?(\d{1,32})$/i;
const OF_EACH_LEVEL = 9;

const valueFor = ({ type, id }: Entity) => `${type === 'campaign' ? type : 'ad_set'}:${id}`;

function choiceFor(entity: Entity) {
  const what = entity.type === 'campaign' ? 'New ad sets in the campaign' : 'New ads in the ad set';
  return { value: valueFor(entity), label: `${what} "${nameOf(entity)}" (${entity.fields.status})` };
}

/** Takes an id, or a name that only one campaign or ad set has. What it names is read from Meta. */
export async function askTarget({ form, client, known }: Interview): Promise<Target | undefined> {
  const given = form.answers.target;
  const levels = [known.campaign, known.ad_group];
  const ask = (problem?: string, among = levels.flatMap((level) => level.slice(0, OF_EACH_LEVEL))) =>
    form.ask(
      'target',
      'Where do the ads go? Any other campaign or ad set can be given by its name or id.',
      [...choicesOf({ new: 'A new campaign' }), ...among.map(choiceFor)],
      problem,
    );
  if (!given) return ask();
  if (NEW.test(given)) {
    form.answers.target = 'new';
    return {};
  }

  const [, prefix, id] = BY_ID.exec(given) ?? [];
  const words = given.toLowerCase();
  const matches = levels.flat().filter((entity) => entity.id === id || nameOf(entity).toLowerCase() === words);
  if (matches.length > 1) return ask(`Several are named "${given}".`, matches);
  const types = (['campaign', 'ad_group'] as const).filter(
    (type) => !prefix || (prefix.toLowerCase() === 'campaign') === (type === 'campaign'),
  );
  for (const ref of matches[0] ? matches : types.flatMap((type) => (id ? { type, id } : []))) {
    const live = await client.read({ type: ref.type, id: ref.id });
    if (!live) continue;
    if (isClosed(live.fields)) return ask(`The ${describeEntity(live)} is ${live.fields.status}.`);
    form.answers.target = valueFor(live);
    return live.campaign ? { campaign: live.campaign, adSet: live } : { campaign: live };
  }
  const alike = levels.flat().filter((entity) => nameOf(entity).toLowerCase().includes(words));
  return ask(`The account has no campaign or ad set "${given}".`, alike[0] && alike);
}
