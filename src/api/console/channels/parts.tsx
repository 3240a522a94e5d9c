import { type DeliveryStatus, NOTICE_DESCRIPTIONS, NOTICES, type Notice } from '../../../domain/channels/channel.js';
import { Badge, Choices, inWords, type Tone } from '../ui/index.js';

const TONES: Record<DeliveryStatus, Tone> = { delivered: 'good', queued: 'info', failed: 'bad', dropped: 'plain' };

export const DeliveryBadge = ({ status }: { status: DeliveryStatus }) => (
  <Badge tone={TONES[status]}>{inWords(status)}</Badge>
);

export const NoticeChoices = ({ chosen }: { chosen: readonly Notice[] }) => (
  <Choices
    many
    name="notices"
    label="Beside what automations send, tell it of"
    options={NOTICES.map((value) => ({ value, label: inWords(value), hint: NOTICE_DESCRIPTIONS[value] }))}
    chosen={chosen}
  />
);
