import type { Generated, GeneratedAlways } from 'kysely';
import type { Day } from '../../domain/days.js';
import type { EventQuality } from '../../domain/signals/match-quality.js';
import type { EventComparison } from '../../domain/signals/reconciliation.js';
import type { DeliveryOutcome, EventKind, EventSource, Signal } from '../../domain/signals/signal.js';
import type { Json } from '../json.js';

interface OfDestination {
  signalId: string;
  destinationId: string;
}

interface Received {
  signalId: string;
  position: string;
  eventName: string;
  eventTime: Date;
  receivedAt: Date;
}

type Tally = 'observed' | 'test' | 'modeled' | 'accepted' | 'failed' | 'erased';

/** The conversion pipeline. */
export interface SignalTables {
  signals: Omit<Signal, 'id' | 'destinationId'> & {
    id: Generated<string>;
    destinationId: GeneratedAlways<string>;
    secretHash: string;
    oldSecretHash: string | null;
    oldSecretUntil: Date | null;
    deliveryDueAt: Generated<Date>;
  };
  eventLedger: Received & { eventId: string; kind: EventKind; source: EventSource; people: string[] };
  eventOutbox: Received & { payload: string };
  erasedEvents: { signalId: string; keyHash: Buffer; erasedAt: Date };
  deliveryLedger: {
    id: Generated<string>;
    signalId: string;
    datasetId: string;
    at: Date;
    outcome: DeliveryOutcome;
    positions: string[];
    detail: string | null;
    traceId: string | null;
  };
  eventCounts: Record<Tally, Generated<number>> & { signalId: string; minute: Date; lastEventAt: Date | null };
  acceptedCounts: OfDestination & { hour: Date; eventName: string; count: number };
  reconciliationReports: OfDestination & { day: Day; events: Json<EventComparison[]>; reconciledAt: Date };
  emqSnapshots: OfDestination & { day: Day; events: Json<EventQuality[]>; measuredAt: Date };
}
