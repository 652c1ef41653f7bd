import type { Brief, ToolInfo } from 'sharpscope';
import type { Analysis } from '../analysis/analysis';
import { byId, html } from '../dom';
import { counted, duration, messageOf } from '../format';
import { type Field, fieldsOf } from './fields';

const FIRST_TOOL = 'get_class_documentation';
/** Laying out more text than this would freeze the page. */
const MOST_CHARACTERS = 300_000;

export class ToolConsole {
  readonly #tool = byId<HTMLSelectElement>('tool');
  #tools: ToolInfo[] = [];
  #fields: Field[] = [];
  #analysis: Analysis | undefined;
  #suggested: Record<string, string> = {};
  #lastRun = 0;

  constructor() {
    this.#tool.addEventListener('change', () => this.#showForm());
    byId('call').addEventListener('submit', (event) => {
      event.preventDefault();
      void this.run().then(() => byId('answer').scrollIntoView({ block: 'nearest' }));
    });
  }

  load(tools: ToolInfo[], analysis: Analysis): void {
    this.#tools = tools;
    this.#analysis = analysis;
    this.#suggested = {};
    this.#tool.replaceChildren(...tools.map(({ name }) => new Option(name, name, false, name === FIRST_TOOL)));
    this.#showForm();
  }

  /** Fills the form with the selected type, but keeps what the user typed. */
  suggest(type: Brief): void {
    const previous = this.#suggested;
    this.#suggested = {
      typeDeclaration: type.signature,
      namespaceName: type.namespace,
      symbol: [type.namespace, type.name].filter(Boolean).join('.'),
      path: type.path,
      folderPath: type.path.split('/').slice(0, -1).join('/') || '.',
    };
    for (const field of this.#fields) {
      if (field.control.value === suggestion(previous, field)) field.control.value = suggestion(this.#suggested, field);
    }
  }

  async run(): Promise<void> {
    if (!this.#analysis) return;
    const [run, started] = [++this.#lastRun, performance.now()];
    const args = Object.fromEntries(this.#fields.map((field) => [field.name, field.value()]));
    byId('call-status').textContent = 'Running…';
    try {
      const blocks = await this.#analysis.ask('run', this.#tool.value, args, byId<HTMLInputElement>('typed').checked);
      const status = `${counted(blocks.length, 'block')} in ${duration(performance.now() - started)}`;
      if (run === this.#lastRun) present(status, html('pre', {}, shortened(blocks.join('\n'))));
    } catch (error) {
      if (run === this.#lastRun) present('Failed', html('pre', { class: 'error', role: 'alert' }, messageOf(error)));
    }
  }

  #showForm(): void {
    const tool = this.#tools[this.#tool.selectedIndex];
    this.#lastRun++;
    this.#fields = tool ? fieldsOf(tool) : [];
    for (const field of this.#fields) field.control.value = suggestion(this.#suggested, field);
    byId('tool-description').textContent = tool?.description ?? '';
    byId('fields').replaceChildren(...this.#fields.map(({ element }) => element));
    present('');
  }
}

/** An optional path stays empty, since it would narrow the answer to the selected type's file. */
function suggestion(suggested: Record<string, string>, { name, isRequired }: Field): string {
  return name === 'path' && !isRequired ? '' : (suggested[name] ?? '');
}

function present(status: string, ...answer: HTMLElement[]): void {
  byId('call-status').textContent = status;
  byId('answer').replaceChildren(...answer);
}

function shortened(text: string): string {
  const rest = text.length - MOST_CHARACTERS;
  return rest > 0 ? `${text.slice(0, MOST_CHARACTERS)}\n… the page leaves out ${counted(rest, 'character')}` : text;
}
