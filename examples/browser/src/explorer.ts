import type { Brief } from 'sharpscope';
import type { Survey } from './analysis/protocol';
import { Diagrams } from './diagram/diagrams';
import { byId } from './dom';
import type { OpenFolder } from './folder/open-folder';
import { isSameType, qualifiedName, sentence } from './format';
import { Latest } from './latest';
import { FileTree } from './lists/file-tree';
import { TypeList } from './lists/type-list';
import { lineOf, type Place, type Position } from './place';
import { ReferencesView } from './references-view';
import { type Arrival, SourceView } from './source/source-view';
import { type Meaning, type Subject, subjectOf } from './subject';
import { setUpTabs } from './tabs';
import { Trail } from './trail';

/** What the panels show together, and what Back returns to. */
interface Visit {
  place: Place;
  /** The type that was chosen. Otherwise it is the one around the place. */
  type?: Brief;
  /** What the references and the flow are about. Otherwise it is the type. */
  subject?: Subject;
  /** What the reader should know about the name that led here. */
  note?: string;
  /** Where the cursor was when the place was left. */
  cursor?: Position;
  /** An arrow key only passed through it, so the next such visit takes its place in the history. */
  isPreview?: boolean;
}

export interface ExplorerListener {
  /** Another type, or none, has come into view. */
  onType(type: Brief | undefined, types: readonly Brief[]): void;
  /** The typing has paused. */
  onEdit(folder: OpenFolder): void;
}

/** Keeps the panels on one place in the source. */
export class Explorer {
  readonly #listener: ExplorerListener;
  readonly #list = new TypeList((type, isPreview) => this.#go({ place: type, type, isPreview }));
  readonly #files = new FileTree((path) => this.#go({ place: lineOf(path, 0) }));
  readonly #references = new ReferencesView({
    onUse: (place) => this.#goWithin(place),
    onDeclaration: (symbol) => this.#go({ place: symbol, subject: subjectOf(symbol) }),
  });
  readonly #diagrams = new Diagrams({
    onType: (type) => this.#go({ place: type, type }),
    onStep: (place) => this.#goWithin(place),
  });
  readonly #source = new SourceView({
    onName: (meaning) => this.#follow(meaning),
    onPart: (place) => this.#go({ place, type: this.#type, subject: this.#visit?.subject }),
    onEdit: () => this.#folder && this.#listener.onEdit(this.#folder),
  });
  readonly #trail = new Trail<Visit>((visit) => this.#show(visit, 'reveal'));
  readonly #typeAtPlace = new Latest(() => this.#showType(undefined));
  #folder: OpenFolder | undefined;
  #types: readonly Brief[] = [];
  #visit: Visit | undefined;
  #type: Brief | undefined;
  #subject: Subject | undefined;

  constructor(listener: ExplorerListener) {
    this.#listener = listener;
    setUpTabs(byId('list-tabs'));
  }

  /** Starts over, with another solution or with none. */
  load(folder: OpenFolder, survey: Survey): void {
    this.#folder = folder;
    this.#types = survey.types;
    this.#visit = undefined;
    this.#typeAtPlace.cancel();
    this.#trail.clear();
    this.#list.load(survey.types);
    this.#files.load(folder);
    this.#source.load(folder);
    this.#references.load(folder.analysis);
    this.#diagrams.load(folder.analysis, survey.types.length);
    this.#type = undefined;
    this.#subject = undefined;
    this.#listener.onType(undefined, this.#types);
    this.#start(survey);
  }

  #start(survey: Survey): void {
    const first = mostInherited(survey.types);
    if (first) this.#go({ place: first, type: first }, 'stay');
    else this.#source.showMessage(whyNoTypes(survey));
  }

  /** The code has changed under the same solution. */
  update(survey: Survey): void {
    const { types } = survey;
    this.#types = types;
    this.#list.update(types);
    this.#files.update();
    this.#source.check();
    this.#diagrams.forget();
    this.#subject = undefined;
    const visit = this.#visit;
    if (!visit) {
      this.#start(survey);
      return;
    }
    // The name at a position may now be another.
    if (visit.subject?.isPosition) visit.subject = undefined;
    const old = this.#type;
    const isOld = (type: Brief) => type.path === old?.path && qualifiedName(type) === qualifiedName(old);
    const [same, rival] = types.filter(isOld);
    this.#findType(rival ? undefined : same, visit.place.path, this.#source.cursor?.line ?? 0);
  }

  /** The files themselves may have changed. */
  reload(survey: Survey): void {
    this.#source.readAgain();
    this.update(survey);
  }

  /** Goes to a name's declaration, if it has just one and that is in the source, and lists its uses. */
  #follow({ subject, declaration, place, note }: Meaning): void {
    if (declaration) this.#go({ place: declaration, subject, note });
    else this.#go({ place, subject, note }, 'stay');
  }

  /** The references and the flow stay, so that one can walk through them. */
  #goWithin(place: Place): void {
    this.#go({ place, subject: this.#subject });
  }

  #go(visit: Visit, arrival: Arrival = visit.isPreview ? 'stay' : 'reveal'): void {
    const isSameStep = this.#visit?.isPreview && (visit.isPreview || visit.type === this.#visit.type);
    if (isSameStep) this.#trail.replace(visit);
    else this.#trail.add(visit);
    this.#show(visit, arrival);
  }

  #show(visit: Visit, arrival: Arrival): void {
    if (this.#visit) this.#visit.cursor = this.#source.cursor;
    this.#visit = visit;
    const { place, type, cursor, note } = visit;
    this.#source.show(place, { cursor, arrival, note });
    this.#files.mark(place.path);
    const isCurrent = type && this.#types.some((it) => isSameType(it, type));
    this.#findType(isCurrent ? type : undefined, place.path, place.startLine);
  }

  #findType(known: Brief | undefined, path: string, line: number): void {
    const analysis = this.#folder?.analysis;
    if (known || !analysis) {
      this.#typeAtPlace.cancel();
      this.#showType(known);
      return;
    }
    this.#typeAtPlace.ask(
      () => analysis.ask('typeAt', path, line),
      (type) => this.#showType(type),
    );
  }

  #showType(type: Brief | undefined): void {
    const isAnother = identity(type) !== identity(this.#type);
    this.#type = type;
    this.#list.mark(type, { clearsFilter: isAnother });
    this.#source.showPartsOf(type);
    this.#diagrams.showHierarchy(type);
    if (isAnother) this.#listener.onType(type, this.#types);

    const subject = this.#visit?.subject ?? (type && subjectOf(type));
    if (subject && subject.selector === this.#subject?.selector) return;
    this.#subject = subject;
    this.#diagrams.showFlow(subject?.isPosition && type ? subjectOf(type) : subject);
    this.#references.show(subject);
  }
}

/** It outlasts an edit that only moves the type. */
function identity(type: Brief | undefined): string | undefined {
  return type && `${type.path} ${qualifiedName(type)} ${type.signature}`;
}

function whyNoTypes({ report, obstacle = '' }: Survey): string {
  if (!report) return `${sentence(obstacle)} Choose one in the top bar, or open a folder.`;
  const [first, ...others] = report.problems.filter(({ kind }) => kind !== 'warning');
  if (!first) return 'This solution declares no types. Its files are under Files.';
  const more = others.length > 0 ? `\nThe top bar lists ${others.length} more.` : '';
  return `${first.path} could not be read: ${first.reason}${more}\nYou can open it under Files, and edit it there.`;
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
