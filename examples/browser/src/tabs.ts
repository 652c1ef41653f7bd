import { byId } from './dom';

/** Makes a `tablist` work by mouse and by arrow keys. Each tab names its panel in `aria-controls`. */
export function setUpTabs(list: HTMLElement, onChange: () => void = () => {}): void {
  const tabs = [...list.querySelectorAll<HTMLElement>('[role=tab]')];
  const choose = (chosen: HTMLElement): void => {
    for (const tab of tabs) {
      tab.ariaSelected = String(tab === chosen);
      tab.tabIndex = tab === chosen ? 0 : -1;
      byId(tab.getAttribute('aria-controls') ?? '').hidden = tab !== chosen;
    }
    onChange();
  };
  for (const [index, tab] of tabs.entries()) {
    tab.addEventListener('click', () => choose(tab));
    tab.addEventListener('keydown', (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      // With Alt, these keys are Back and Forward.
      const next = step && !event.altKey && tabs.at((index + step) % tabs.length);
      if (!next) return;
      next.focus();
      choose(next);
    });
  }
}
