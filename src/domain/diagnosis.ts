/** One line of `countersign doctor`. Only a fault makes it exit 1. */
export interface Diagnosis {
  level: 'ok' | 'warning' | 'fault';
  subject: string;
  message: string;
}

export const about = (subject: string) => {
  const at =
    (level: Diagnosis['level']) =>
    (message: string): Diagnosis => ({ level, subject, message });
  return { ok: at('ok'), warning: at('warning'), fault: at('fault') };
};
