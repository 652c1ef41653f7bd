import type { Brief, ToolInfo } from 'sharpscope';
import type { Analysis } from './analysis/analysis';
import { ToolConsole } from './console/tool-console';
import { type Folder, resolvePath } from './folder/folder';
import { messageOf } from './format';
import { ReferencesView } from './references-view';
import { type Identifier, type Place, SourceView } from './source/source-view';
import { hierarchyOf } from './tree/hierarchy';
import { TreeView } from './tree/tree-view';
import { TypeList } from './type-list';

export interface Solution {
  folder: Folder;
  analysis: Analysis;
  /** What the paths of `types` are relative to. */
  base: string;
  types: Brief[];
  tools: ToolInfo[];
}

const USES_SHOWN = 500;

/** Keeps the panels on one selected type. */
export class Explorer {
  readonly #list = new TypeList((type) => this.#select(type));
  readonly #tree = new TreeView((type) => this.#select(type));
  readonly #source = new SourceView((identifier) => void this.#follow(identifier));
  readonly #references = new ReferencesView((place) => void this.#showSource(place));
  readonly #console = new ToolConsole();
  #solution: Solution | undefined;
  #selected: Brief | undefined;
  #shown: Place | undefined;
  #searched: string | undefined;

  load(solution: Solution): void {
    this.#solution = solution;
    this.#selected = undefined;
    this.#list.load(solution.types);
    this.#console.load(solution.tools, solution.analysis);
    this.#source.showMessage(solution.types.length > 0 ? 'Loading…' : 'This solution declares no types.');
    this.#tree.showMessage('');
    this.#references.showMessage('');
    const first = mostInherited(solution.types);
    if (!first) return;
    this.#select(first);
    void this.#console.run();
  }

  #select(type: Brief): void {
    this.#focus(type);
    void this.#showSource(type);
    const namespace = type.namespace && ` ${type.namespace}`;
    void this.#showReferences(`${type.path} L${type.startLine}-${type.endLine}${namespace}: ${type.signature}`);
  }

  #focus(type: Brief): void {
    if (!this.#solution) return;
    this.#selected = type;
    this.#list.mark(type);
    this.#console.suggest(type);
    void this.#showTree(type, this.#solution);
  }

  /** Goes to the definition of a clicked name, and lists its uses. */
  async #follow({ path, line, column }: Identifier): Promise<void> {
    const [symbol, rival] = (await this.#showReferences(`${path}:${line}:${column}`)) ?? [];
    // With several candidates the name is not proved, and what an assembly holds has no source.
    if (!symbol || rival || symbol.startLine === 0) return;
    const around = this.#solution?.types.findLast(
      (type) => type.path === symbol.path && type.startLine <= symbol.startLine && symbol.endLine <= type.endLine,
    );
    if (around) this.#focus(around);
    await this.#showSource(symbol);
  }

  /** Returns the symbols that the selector stands for, unless a later question has overtaken this one. */
  async #showReferences(symbol: string): Promise<Brief[] | undefined> {
    this.#searched = symbol;
    try {
      const found = await this.#solution?.analysis.query('find_references', { symbol, limit: USES_SHOWN });
      if (!found || this.#searched !== symbol) return;
      this.#references.show(found);
      return found.symbols;
    } catch (error) {
      if (this.#searched === symbol) this.#references.showMessage(messageOf(error));
    }
  }

  async #showSource(place: Place): Promise<void> {
    if (!this.#solution) return;
    const { folder, base } = this.#solution;
    this.#shown = place;
    try {
      const file = folder.files.get(resolvePath(base, place.path));
      if (!file) throw new Error('It is not in the opened folder.');
      const bytes = new Uint8Array(await file.arrayBuffer());
      if (this.#shown === place) this.#source.show(place, bytes);
    } catch (error) {
      const message = `This file cannot be read. ${messageOf(error)} If it has changed, open the folder again.`;
      if (this.#shown === place) this.#source.showMessage(message, place.path);
    }
  }

  async #showTree(type: Brief, { types, analysis }: Solution): Promise<void> {
    try {
      const hierarchy = await hierarchyOf(type, types, analysis);
      if (this.#selected === type) this.#tree.show(hierarchy);
    } catch (error) {
      if (this.#selected === type) this.#tree.showMessage(messageOf(error));
    }
  }
}

/** A first selection that is likely to have a tree worth drawing. */
function mostInherited(types: readonly Brief[]): Brief | undefined {
  const counts = new Map<string, number>();
  for (const { signature } of types) {
    const name = / : (\w+)/.exec(signature)?.[1];
    if (name) counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  const count = (type: Brief | undefined) => counts.get(type?.name ?? '') ?? 0;
  return types.reduce<Brief | undefined>((best, type) => (count(type) > count(best) ? type : best), types[0]);
}
