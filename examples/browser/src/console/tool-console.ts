import type { Brief, ToolInfo } from 'sharpscope';
import { byId, html } from '../dom';
import { briefLine, counted, duration, messageOf, qualifiedName } from '../format';
import { type Field, fieldsOf } from './fields';

const FIRST_TOOL = 'get_class_documentation';
/** Laying out more text than this would freeze the page. */
const MOST_CHARACTERS = 300_000;

type RunTool = (tool: string, args: unknown, how: { isTyped: boolean; isReadOnly: boolean }) => Promise<string[]>;

export class ToolConsole {
  readonly #tool = byId<HTMLSelectElement>('tool');
  readonly #runTool: RunTool;
  #tools: ToolInfo[] = [];
  #fields: Field[] = [];
  #suggested: Record<string, string> = {};
  /** Suggested paths are absolute, so that they hold wherever the base directory is. */
  #root = '';
  #lastRun = 0;

  constructor(runTool: RunTool) {
    this.#runTool = runTool;
    byId('fields').addEventListener('input', () => {
      if (byId('answer').hasChildNodes()) byId('call-status').textContent = 'For the earlier arguments';
    });
    this.#tool.addEventListener('change', () => this.#showForm());
    byId('call').addEventListener('submit', (event) => {
      event.preventDefault();
      void this.run().then(() => byId('answer').scrollIntoView({ block: 'nearest' }));
    });
  }

  load(tools: ToolInfo[], root: string): void {
    this.#root = root;
    this.#tools = tools;
    this.#suggested = {};
    this.#tool.replaceChildren(...tools.map(({ name }) => new Option(name, name, false, name === FIRST_TOOL)));
    this.#showForm();
  }

  /** Fills the form with the selected type, but keeps what the user typed. The old answer goes. */
  suggest(type: Brief | undefined, types: readonly Brief[]): void {
    const previous = this.#suggested;
    this.#suggested = type ? suggestionsFor({ ...type, path: `${this.#root}/${type.path}` }, types) : {};
    for (const field of this.#fields) {
      if (field.control.value === suggestion(previous, field)) field.control.value = suggestion(this.#suggested, field);
    }
    this.#lastRun++;
    present('');
  }

  async run(): Promise<void> {
    const tool = this.#tools[this.#tool.selectedIndex];
    if (!tool) return;
    const run = ++this.#lastRun;
    const started = performance.now();
    const args = Object.fromEntries(this.#fields.map((field) => [field.name, field.value()]));
    const isReadOnly = tool.annotations.readOnlyHint;
    const isTyped = byId<HTMLInputElement>('typed').checked;
    // A tool that switches the solution selects another type, and its answer must outlast that.
    const isWanted = () => run === this.#lastRun || (!isReadOnly && this.#tool.value === tool.name);
    present('Running…');
    try {
      const blocks = await this.#runTool(tool.name, args, { isTyped, isReadOnly });
      const status = `${counted(blocks.length, 'block')} in ${duration(performance.now() - started)}`;
      if (isWanted()) present(status, html('pre', {}, shortened(blocks.join('\n'))));
    } catch (error) {
      if (isWanted()) present('Failed', html('pre', { class: 'error', role: 'alert' }, messageOf(error)));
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

function suggestionsFor(type: Brief, types: readonly Brief[]): Record<string, string> {
  const name = qualifiedName(type);
  const namesakes = types.filter((it) => it.name === type.name && `.${qualifiedName(it)}`.endsWith(`.${name}`));
  return {
    typeDeclaration: type.signature,
    namespaceName: type.namespace,
    symbol: namesakes.length > 1 ? briefLine(type) : name,
    path: type.path,
    folderPath: type.path.split('/').slice(0, -1).join('/') || '.',
  };
}

function suggestion(suggested: Record<string, string>, { name, isRequired, isList }: Field): string {
  // An optional path stays empty, since it would narrow the answer to the selected type's file.
  if (name === 'path' && !isRequired) return '';
  const text = suggested[name] ?? '';
  return isList && text.includes(',') ? JSON.stringify([text]) : text;
}

function present(status: string, ...answer: HTMLElement[]): void {
  byId('call-status').textContent = status;
  byId('answer').replaceChildren(...answer);
}

function shortened(text: string): string {
  const rest = text.length - MOST_CHARACTERS;
  return rest > 0 ? `${text.slice(0, MOST_CHARACTERS)}\n… the page leaves out ${counted(rest, 'character')}` : text;
}
