import type { Brief } from 'sharpscope';
import type { Analysis } from '../analysis/analysis';
import { button, byId } from '../dom';
import { briefLine, displayName } from '../format';
import { Latest } from '../latest';
import type { Place } from '../place';
import type { Subject } from '../subject';
import { setUpTabs } from '../tabs';
import { DiagramView } from './diagram-view';
import type { FlowStart } from './flow';

export interface DiagramsListener {
  onType(type: Brief): void;
  onStep(place: Place): void;
}

/** A trace may bind most of a solution. With more types than this, it starts only when it is asked for. */
const MOST_TYPES_TRACED_AT_ONCE = 300;

/** The panel with the inheritance and the flow. Only the picture in sight is worked out. */
export class Diagrams {
  readonly #hierarchy: DiagramView<Brief>;
  readonly #flow: DiagramView<Place>;
  readonly #start = byId<HTMLSelectElement>('flow-start');
  readonly #picture = new Latest((cause) => this.#showMessage(cause));
  readonly #endpoints = new Latest(() => this.#showEndpoints([]));
  #analysis: Analysis | undefined;
  #type: Brief | undefined;
  #subject: Subject | undefined;
  /** The selector or the route of the picture in sight. */
  #drawn: string | undefined;
  #hasEndpoints = false;
  #isLarge = false;

  constructor({ onType, onStep }: DiagramsListener) {
    this.#hierarchy = new DiagramView(byId('hierarchy'), onType);
    this.#flow = new DiagramView(byId('flow'), onStep);
    setUpTabs(byId('diagram-tabs'), () => {
      this.#drawn = undefined;
      this.#draw();
    });
    this.#start.addEventListener('change', () => this.#draw());
  }

  load(analysis: Analysis, typeCount: number): void {
    this.#isLarge = typeCount > MOST_TYPES_TRACED_AT_ONCE;
    this.#analysis = analysis;
    this.#type = undefined;
    this.#endpoints.cancel();
    this.#showEndpoints([]);
    this.forget();
    this.showFlow(undefined);
  }

  /** The code has changed, so the next picture is drawn anew. */
  forget(): void {
    this.#drawn = undefined;
    this.#hasEndpoints = false;
  }

  showHierarchy(type: Brief | undefined): void {
    this.#type = type;
    if (!this.#isOnFlow) this.#draw();
  }

  /** A chosen endpoint stays until there is another subject. */
  showFlow(subject: Subject | undefined): void {
    if (subject?.name !== this.#subject?.name) this.#start.value = '';
    this.#subject = subject;
    this.#draw();
  }

  get #isOnFlow(): boolean {
    return !byId('flow-panel').hidden;
  }

  #draw(): void {
    if (!this.#analysis) return;
    if (this.#isOnFlow) this.#drawFlow(this.#analysis);
    else this.#drawHierarchy(this.#analysis);
  }

  #drawHierarchy(analysis: Analysis): void {
    const type = this.#type;
    if (!this.#begin(type && briefLine(type), 'There is no type here.') || !type) return;
    this.#picture.ask(
      () => analysis.ask('hierarchy', type),
      (diagram) => {
        this.#hierarchy.show(diagram, `Inheritance of ${displayName(type)}`);
        byId('diagram-note').textContent = diagram.note;
      },
    );
  }

  #drawFlow(analysis: Analysis): void {
    if (!this.#hasEndpoints) {
      this.#hasEndpoints = true;
      this.#endpoints.ask(
        () => analysis.query('list_endpoints', { limit: 0 }),
        ({ entries }) => this.#showEndpoints(entries.map(({ verb, route }) => `${verb} ${route}`)),
      );
    }
    const endpoint = this.#start.value;
    const { selector = '', name = '' } = this.#subject ?? {};
    if (!this.#begin(endpoint || selector, 'Choose an endpoint, a type or a method.')) return;
    const trace = () => this.#trace(analysis, endpoint ? { endpoint } : { symbol: selector }, endpoint || name);
    if (!this.#isLarge) {
      trace();
      return;
    }
    const start = button(
      {},
      () => {
        // The button goes, so the focus must stay near.
        this.#start.focus();
        trace();
      },
      `Trace ${endpoint || name}`,
    );
    this.#flow.showMessage('In a solution of this size, a trace can keep the other panels waiting.', start);
    byId('diagram-note').textContent = '';
  }

  #trace(analysis: Analysis, start: FlowStart, name: string): void {
    if (this.#isLarge) this.#flow.showMessage('Tracing…');
    this.#picture.ask(
      () => analysis.ask('flow', start),
      (diagram) => {
        const reach = 'reaches no handler, database, HTTP client or bus that is known';
        const nothing = 'endpoint' in start ? `${name} ${reach}.` : `No entry point leads to ${name}, and it ${reach}.`;
        if (diagram.boxes.length === 0) return this.#showMessage(nothing);
        this.#flow.show(diagram, `Flow of ${name}`);
        byId('diagram-note').textContent = diagram.note;
      },
    );
  }

  /** Returns whether there is a new picture to ask for. */
  #begin(wanted: string | undefined, whenNone: string): boolean {
    if (wanted && wanted === this.#drawn) return false;
    this.#drawn = wanted;
    this.#picture.cancel();
    if (wanted) byId('diagram-note').textContent = 'Drawing…';
    else this.#showMessage(whenNone);
    return Boolean(wanted);
  }

  #showEndpoints(routes: string[]): void {
    const chosen = this.#start.value;
    const options = [...new Set(routes)].map((route) => new Option(route, route, false, route === chosen));
    this.#start.replaceChildren(new Option('The selected symbol', ''), ...options);
  }

  #showMessage(message: string): void {
    (this.#isOnFlow ? this.#flow : this.#hierarchy).showMessage(message);
    byId('diagram-note').textContent = '';
  }
}
