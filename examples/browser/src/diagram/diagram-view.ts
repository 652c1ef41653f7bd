import { emptyMessage, svg } from '../dom';
import { BOX_HEIGHT, type Diagram, type Edge, LABEL_START, type PlacedBox } from './layout';

/** A wide picture shrinks this far to fit, and then scrolls. */
const SMALLEST_SCALE = 0.75;
const ARROW = 8;
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

/** Draws a graph. It is one stop for Tab, and the arrow keys go from box to box. */
export class DiagramView<Target> {
  readonly #element: HTMLElement;
  readonly #onChoose: (target: Target) => void;
  #buttons: SVGElement[] = [];

  constructor(element: HTMLElement, onChoose: (target: Target) => void) {
    this.#element = element;
    this.#onChoose = onChoose;
  }

  show({ boxes, edges, width, height }: Diagram<Target>, label: string): void {
    const ordered = boxes.toSorted((a, b) => a.x - b.x || a.y - b.y);
    const nodes = ordered.map((box) => this.#node(box));
    const hadFocus = this.#element.contains(document.activeElement);
    const { clientWidth, clientHeight } = this.#element;
    const scale = Math.max(SMALLEST_SCALE, Math.min(1, clientWidth / width));
    const size = { width: Math.floor(width * scale), height: height * scale, viewBox: `0 0 ${width} ${height}` };
    const attributes = { ...size, role: 'group', 'aria-label': label };
    this.#element.replaceChildren(svg('svg', attributes, ...edges.map(edge), ...nodes, ...ordered.map(letter)));

    const { x = 0, y = 0 } = ordered.find(({ isCurrent }) => isCurrent) ?? {};
    this.#element.scrollTo(x * scale - clientWidth / 2, y * scale - clientHeight / 2);
    this.#buttons = nodes.filter((node) => node.role === 'button');
    const first = this.#buttons.find((node) => node.ariaCurrent === 'true') ?? this.#buttons[0];
    first?.setAttribute('tabindex', '0');
    if (hadFocus) first?.focus({ preventScroll: true });
  }

  showMessage(message: string, ...controls: HTMLElement[]): void {
    const element = emptyMessage(message);
    element.append(...controls);
    this.#element.replaceChildren(element);
  }

  #node({ label, kind, family, title, isCurrent, target, x, y, width }: PlacedBox<Target>): SVGElement {
    const middle = BOX_HEIGHT / 2;
    const node = svg(
      'g',
      {
        transform: `translate(${x - width / 2} ${y - middle})`,
        role: target ? 'button' : 'img',
        'aria-label': `${kind} ${label}`,
        'aria-current': String(isCurrent),
        'data-family': family,
      },
      svg('title', {}, title),
      svg('rect', { width, height: BOX_HEIGHT, rx: 7 }),
      svg('text', { class: 'label', x: LABEL_START, y: middle }, label),
    );
    if (!target) return node;
    node.setAttribute('tabindex', '-1');
    node.addEventListener('click', () => this.#onChoose(target));
    node.addEventListener('keydown', (event) => {
      const step = STEPS[event.key];
      if (event.key === 'Enter' || event.key === ' ') this.#onChoose(target);
      else if (step && !event.altKey) this.#focus(this.#buttons[this.#buttons.indexOf(node) + step]);
      else return;
      event.preventDefault();
    });
    return node;
  }

  #focus(next: SVGElement | undefined): void {
    if (!next) return;
    for (const node of this.#buttons) node.setAttribute('tabindex', node === next ? '0' : '-1');
    next.focus();
  }
}

/** It is an icon, so it stays out of the box, whose text must be in its spoken name. */
function letter({ family, x, y, width }: PlacedBox<unknown>): SVGElement {
  const attributes = { class: 'letter', x: x - width / 2 + 15, y, 'data-family': family, 'aria-hidden': 'true' };
  return svg('text', attributes, family.charAt(0).toUpperCase());
}

/** As in UML, an inheritance points at the base, which is on the left. A call points at what is called. */
function edge({ points, style, label, labelAt, title }: Edge): SVGElement {
  const [first, ...rest] = points.map((point) => ({ ...point }));
  const last = rest.at(-1);
  const group = svg('g', { class: `edge ${style}` }, svg('title', {}, title));
  if (!first || !last) return group;
  const isInheritance = style === 'extends' || style === 'implements';
  const tip = isInheritance ? first : last;
  const back = isInheritance ? ARROW : -ARROW;
  const head = `M${tip.x} ${tip.y}l${back} -4v8z`;
  tip.x += back;

  let line = `M${first.x} ${first.y}`;
  let from = first;
  for (const to of rest) {
    // The arrow's head may have passed the end of the column.
    if (to.y === first.y && to.x <= first.x && to !== last) continue;
    const between = (from.x + to.x) / 2;
    line += `C${between} ${from.y} ${between} ${to.y} ${to.x} ${to.y}`;
    from = to;
  }
  group.append(svg('path', { class: 'line', d: line }), svg('path', { class: 'head', d: head }));
  if (label) group.append(svg('text', { x: labelAt.x, y: labelAt.y - 8 }, label));
  return group;
}
