import { isJson, membersOf } from '../parts/json-tokens';
import { childrenOf, type Draft, type Field, formOf, pointerTo, type Schema } from './form-model';

/**
 * The field as JSON text, or undefined if it is left empty. What was typed is passed on as it is,
 * so that the tool's own validation judges it and a long number is not rounded on the way.
 */
export function jsonOf(field: Field, draft: Draft): string | undefined {
  const json = filledJsonOf(field, draft);
  if (json !== undefined || !field.isRequired) return json;
  if (field.kind === 'list') return '[]';
  return field.kind === 'object' ? objectJson(field.children, draft) : undefined;
}

export function filledJsonOf(field: Field, draft: Draft): string | undefined {
  if (field.kind === 'object') {
    const isFilled = field.children.some((child) => filledJsonOf(child, draft) !== undefined);
    return isFilled ? objectJson(field.children, draft) : undefined;
  }
  if (field.kind === 'list') {
    const items = field.children.flatMap((child) => filledJsonOf(child, draft) ?? []);
    return items.length > 0 ? `[${items.join()}]` : undefined;
  }
  const typed = draft.get(field.pointer);
  if (!typed) return undefined;
  return field.kind !== 'text' && isJson(typed) ? typed.trim() : JSON.stringify(typed);
}

function objectJson(fields: Field[], draft: Draft): string {
  const members = fields.flatMap((field) => {
    const json = jsonOf(field, draft);
    return json === undefined ? [] : `${JSON.stringify(field.name)}:${json}`;
  });
  return `{${members.join()}}`;
}

/** The draft that stands for a JSON text, and the pointers of the values that a form cannot hold. */
export function draftOf(schema: Schema, json: string): { draft: Draft; lost: string[] } {
  const draft = new Map<string, string>();
  const lost: string[] = [];

  // Lists and optional objects get their fields from the draft, so it is opened up first.
  const values = new Map<string, string>();
  const shape = new Map<string, string>();
  function collect(pointer: string, value: string): void {
    values.set(pointer, value);
    const members = membersOf(value);
    shape.set(pointer, value.startsWith('[') ? String(members.length) : '');
    for (const [name, inner] of members) collect(pointerTo(pointer, name), inner);
  }

  function fill(field: Field, isItem: boolean): void {
    const value = values.get(field.pointer);
    if (value === undefined) return;
    const typed = typedFor(field, value);
    if (typed === undefined) return void lost.push(field.pointer);
    draft.set(field.pointer, typed);
    if (!('children' in field)) return;
    const known = new Map(field.children.map((child) => [child.name, child]));
    const members = membersOf(value);
    for (const [name] of members) {
      const child = known.get(name);
      if (child) fill(child, field.kind === 'list');
      else lost.push(pointerTo(field.pointer, name));
    }
    const isLeftOut = (isItem || !field.isRequired) && filledJsonOf(field, draft) === undefined;
    if (isLeftOut) lost.push(field.pointer);
  }

  if (!isJson(json)) return { draft, lost: [''] };
  collect('', json.trim());
  fill(formOf(schema, shape), false);
  return { draft, lost };
}

function typedFor(field: Field, json: string): string | undefined {
  switch (field.kind) {
    case 'object':
      return json.startsWith('{') ? '' : undefined;
    case 'list':
      return json.startsWith('[') ? String(field.children.length) : undefined;
    case 'text':
      return (json.startsWith('"') && (JSON.parse(json) as string)) || undefined;
    case 'choice': {
      const wanted = JSON.stringify(JSON.parse(json));
      return field.options.some((option) => JSON.stringify(option) === wanted) ? wanted : undefined;
    }
    default:
      return json;
  }
}

/** The innermost field that holds a place in what was sent, where blank items were left out. */
export function fieldAt(field: Field, draft: Draft, path: string): Field {
  const [, step, rest = ''] = /^(\/[^/]*)(.*)$/s.exec(path) ?? [];
  const children = childrenOf(field);
  const inner =
    field.kind === 'list'
      ? children.filter((item) => filledJsonOf(item, draft) !== undefined)[Number(step?.slice(1))]
      : children.find(({ pointer }) => pointer === `${field.pointer}${step}`);
  return inner ? fieldAt(inner, draft, rest) : field;
}

export interface Removal {
  list: string;
  index: number;
}

/** Where a field is once an item has been removed: nowhere, if it was in that item. */
export function pointerAfter(pointer: string, { list, index }: Removal): string | undefined {
  if (!pointer.startsWith(`${list}/`)) return pointer;
  const [own, ...rest] = pointer.slice(list.length + 1).split('/');
  if (Number(own) === index) return undefined;
  return Number(own) < index ? pointer : [list, Number(own) - 1, ...rest].join('/');
}

/** The draft without one item of a list. The items after it move up. */
export function withoutItem(draft: Draft, removal: Removal): Draft {
  const next = new Map<string, string>();
  for (const [pointer, typed] of draft) {
    const moved = pointerAfter(pointer, removal);
    if (moved !== undefined) next.set(moved, typed);
  }
  return next.set(removal.list, String(Number(draft.get(removal.list)) - 1));
}
