export interface Place {
  /** Settles once all who joined earlier have left. */
  reached: Promise<unknown>;
  isFirst(): boolean;
  leave(): void;
}

/** First come, first served, in one line for each key. Anyone may leave before their turn. */
export function createLines(): (key: string) => Place {
  const lines = new Map<string, (() => void)[]>();
  return (key) => {
    const line = lines.get(key) ?? [];
    lines.set(key, line);
    let call = () => {};
    const reached = new Promise<void>((resolve) => {
      call = resolve;
    });
    if (line.push(call) === 1) call();
    return {
      reached,
      isFirst: () => line[0] === call,
      leave() {
        line.splice(line.indexOf(call), 1);
        if (line[0]) line[0]();
        else lines.delete(key);
      },
    };
  };
}
