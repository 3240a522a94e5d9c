import { pino } from 'pino';
import { installTemporalRuntime } from '../../src/runtime/worker.js';

installTemporalRuntime({ log: pino({ level: 'error' }) });
