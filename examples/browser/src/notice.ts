import { byId } from './dom';
import { counted, fileName } from './format';

const NAMES_SHOWN = 3;
const changed = new Set<string>();
let isObstacle = false;

byId('dismiss').addEventListener('click', clearNotice);

/** The line under the top bar. */
export function showNotice(message: string): void {
  isObstacle = false;
  byId('notice-text').textContent = message;
  byId('open-again').hidden = true;
  byId('notice').hidden = false;
}

/** A notice that goes by itself once there is no obstacle. */
export function showObstacle(message: string | undefined): void {
  if (message) showNotice(message);
  else if (isObstacle) clearNotice();
  isObstacle = Boolean(message);
}

export function askToOpenAgain(changedPath?: string): void {
  if (changedPath) changed.add(changedPath);
  const names = [...changed].slice(0, NAMES_SHOWN).map(fileName);
  if (changed.size > NAMES_SHOWN) names.push(counted(changed.size - NAMES_SHOWN, 'more file'));
  const what = changed.size > 0 ? `Changed on disk: ${names.join(', ')}. ` : '';
  showNotice(`${what}The page has the folder as it was when you opened it. Open the folder again to see changes.`);
  byId('open-again').hidden = false;
}

export function clearNotice(): void {
  changed.clear();
  byId('notice').hidden = true;
}
