import type { ToolInfo } from 'sharpscope';
import { html } from '../dom';

type Property = ToolInfo['inputSchema']['properties'][string];

export interface Field {
  name: string;
  isRequired: boolean;
  isList: boolean;
  element: HTMLElement;
  control: HTMLInputElement | HTMLSelectElement;
  /** Nothing when left empty, so that the tool's default holds. */
  value(): unknown;
}

const PLACEHOLDERS = { string: '', integer: 'a number', array: 'a, b or ["a", "b"]', object: '{"name": "value"}' };

export function fieldsOf({ inputSchema: { properties, required = [] } }: ToolInfo): Field[] {
  return Object.entries(properties).map(([name, property]) => field(name, property, required.includes(name)));
}

function field(name: string, { type, description }: Property, isRequired: boolean): Field {
  const id = `argument-${name}`;
  const attributes = { id, 'aria-describedby': `${id}-help`, 'aria-required': String(isRequired) };
  const control =
    type === 'boolean'
      ? html('select', attributes, new Option('default', ''), new Option('true'), new Option('false'))
      : html('input', { ...attributes, placeholder: PLACEHOLDERS[type], autocomplete: 'off', spellcheck: 'false' });
  const element = html(
    'div',
    { class: `field ${type}-field`, title: description },
    html('label', { for: id, class: isRequired ? 'required' : 'optional' }, name),
    control,
    html('small', { id: `${id}-help` }, description),
  );
  const value = () => (control.value === '' ? undefined : parse(control.value, type));
  return { name, isRequired, isList: type === 'array', element, control, value };
}

/** The tools take numbers, flags and JSON arrays as strings, and explain what is wrong with them. */
function parse(text: string, type: Property['type']): unknown {
  if (type !== 'array' || text.trimStart().startsWith('[')) return text;
  // A comma in brackets belongs to its item, as in `Find(int, string)`.
  return text.match(/(?:\([^)]*\)|<[^>]*>|\{[^}]*\}|[^,])+/g)?.map((item) => item.trim());
}
