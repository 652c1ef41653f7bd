import type { Brief } from 'sharpscope';
import { byId, html, svg } from '../dom';
import { counted, family } from '../format';
import type { Hierarchy } from './hierarchy';
import { BOX_HEIGHT, type Box, LABEL_START, layOut } from './layout';

/** A wide picture shrinks this far to fit, and then scrolls. */
const SMALLEST_SCALE = 0.75;

export class TreeView {
  readonly #element = byId('tree');
  readonly #onSelect: (type: Brief) => void;

  constructor(onSelect: (type: Brief) => void) {
    this.#onSelect = onSelect;
  }

  show(hierarchy: Hierarchy): void {
    const { root, boxes, edges, width, height } = layOut(hierarchy);
    const nodes = boxes.map((box) => this.#node(box, box === root));
    const hadFocus = this.#element.contains(document.activeElement);
    const { clientWidth, clientHeight } = this.#element;
    const scale = Math.max(SMALLEST_SCALE, Math.min(1, clientWidth / width));
    const size = { width: Math.floor(width * scale), height: height * scale, viewBox: `0 0 ${width} ${height}` };
    const attributes = { ...size, role: 'group', 'aria-label': `Inheritance of ${root.label}` };
    this.#element.replaceChildren(svg('svg', attributes, ...edges.map(edge), ...nodes));
    this.#element.scrollTo(root.x * scale - clientWidth / 3, (root.y + BOX_HEIGHT / 2) * scale - clientHeight / 2);
    if (hadFocus) nodes[boxes.indexOf(root)]?.focus({ preventScroll: true });

    const { bases, descendants, shown } = hierarchy;
    const some = shown < descendants ? `first ${shown} of ` : '';
    const counts = `${counted(bases.length, 'base')} and ${some}${counted(descendants, 'descendant')}`;
    byId('tree-note').textContent = `${counts} in this solution`;
  }

  showMessage(message: string): void {
    this.#element.replaceChildren(html('p', { class: 'empty' }, message));
    byId('tree-note').textContent = '';
  }

  #node({ type, label, x, y, width }: Box, isRoot: boolean): SVGElement {
    const middle = BOX_HEIGHT / 2;
    const node = svg(
      'g',
      {
        transform: `translate(${x} ${y})`,
        role: 'button',
        tabindex: 0,
        'aria-label': `${type.kind} ${label}`,
        'aria-current': String(isRoot),
        'data-family': family(type),
      },
      svg('title', {}, `${type.signature}\n${type.path}`),
      svg('rect', { width, height: BOX_HEIGHT, rx: 7 }),
      svg('text', { class: 'letter', x: 15, y: middle }, family(type).charAt(0).toUpperCase()),
      svg('text', { x: LABEL_START, y: middle }, label),
    );
    node.addEventListener('click', () => this.#onSelect(type));
    node.addEventListener('keydown', (event) => {
      if (event.key !== 'Enter' && event.key !== ' ') return;
      event.preventDefault();
      this.#onSelect(type);
    });
    return node;
  }
}

/** As in UML: the arrow points at the base, and an implementation is dashed. */
function edge([base, derived]: [Box, Box]): SVGElement {
  const [x1, y1, x2, y2] = [base.x + base.width, base.y + BOX_HEIGHT / 2, derived.x, derived.y + BOX_HEIGHT / 2];
  const trunk = x2 - 18;
  const radius = Math.min(8, Math.abs(y2 - y1) / 2);
  const turn = Math.sign(y2 - y1) * radius;
  const isImplementation = base.type.kind === 'interface' && derived.type.kind !== 'interface';
  const line = `M${x1 + 8} ${y1}H${trunk - radius}q${radius} 0 ${radius} ${turn}V${y2 - turn}q0 ${turn} ${radius} ${turn}H${x2}`;
  return svg(
    'g',
    { class: 'edge' },
    svg('path', { d: line, class: isImplementation ? 'implements' : 'extends' }),
    svg('path', { d: `M${x1 + 1} ${y1}l7 -4v8z` }),
  );
}
