import type { Progress } from 'sharpscope';
import { byId } from './dom';

const LABELS: Record<string, string> = {
  solution: 'Reading the solution',
  projects: 'Evaluating projects',
  sources: 'Parsing source files',
};

/** Without progress, the folder itself is still being listed. */
export function showProgress(progress?: Progress): void {
  const bar = byId<HTMLProgressElement>('progress');
  const { done = 0, total = 0 } = progress ?? {};
  byId('progress-label').textContent = progress ? (LABELS[progress.phase] ?? 'Loading') : 'Opening the folder';
  byId('progress-count').textContent = total > 0 ? `${done.toLocaleString('en')} of ${total.toLocaleString('en')}` : '';
  if (total > 0) bar.value = done / total;
  else bar.removeAttribute('value');
}
