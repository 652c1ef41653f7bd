import type { Brief, ToolInfo } from 'sharpscope';
import type { Analysis } from './analysis/analysis';
import { ToolConsole } from './console/tool-console';
import { type Folder, resolvePath } from './folder/folder';
import { messageOf } from './format';
import { type Identifier, SourceView } from './source/source-view';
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

/** Keeps the four panels on one selected type. */
export class Explorer {
  readonly #list = new TypeList((type) => this.#select(type));
  readonly #tree = new TreeView((type) => this.#select(type));
  readonly #source = new SourceView((identifier) => this.#follow(identifier));
  readonly #console = new ToolConsole();
  #solution: Solution | undefined;
  #selected: Brief | undefined;

  load(solution: Solution): void {
    this.#solution = solution;
    this.#selected = undefined;
    this.#list.load(solution.types);
    this.#console.load(solution.tools, solution.analysis);
    this.#source.showMessage(solution.types.length > 0 ? 'Loading…' : 'This solution declares no types.');
    this.#tree.showMessage('');
    const first = mostInherited(solution.types);
    if (!first) return;
    this.#select(first);
    void this.#console.run();
  }

  #select(type: Brief): void {
    if (!this.#solution) return;
    this.#selected = type;
    this.#list.mark(type);
    this.#console.suggest(type);
    void this.#showSource(type, this.#solution);
    void this.#showTree(type, this.#solution);
  }

  /** By name alone, so only when one type has it. */
  #follow({ text }: Identifier): void {
    const [type, other] = this.#solution?.types.filter(({ name }) => name === text) ?? [];
    if (type && !other) this.#select(type);
  }

  async #showSource(type: Brief, { folder, base }: Solution): Promise<void> {
    try {
      const file = folder.files.get(resolvePath(base, type.path));
      if (!file) throw new Error('It is not in the opened folder.');
      const bytes = new Uint8Array(await file.arrayBuffer());
      if (this.#selected === type) this.#source.show(type, bytes);
    } catch (error) {
      const message = `This file cannot be read. ${messageOf(error)} If it has changed, open the folder again.`;
      if (this.#selected === type) this.#source.showMessage(message, type.path);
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
