import { useFrame } from './frame.js';
import { LinkButton, LonePage, Notice } from './ui/index.js';

const TITLES: Record<number, string> = { 403: 'That is not allowed', 404: 'Nothing is here' };

export function ProblemPage({ status, message }: { status: number; message: string }) {
  const { method, path } = useFrame();
  // A form posts to its page's address, or to one just below it.
  const back = method === 'POST' && status !== 404 && /^\/(account$|\w+\/[\w-]{30,})/.test(path) ? path : '/';
  return (
    <LonePage title={TITLES[status] ?? 'That did not work'}>
      <Notice tone="bad" role="alert">
        {message}
      </Notice>
      <LinkButton href={back}>{back === '/' ? 'Go to the inbox' : 'Go back'}</LinkButton>
    </LonePage>
  );
}
