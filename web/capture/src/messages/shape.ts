import { cut, type Fields, isFields } from "../json";

/** Gives the value as it is kept, or throws. */
export type Shape<T = unknown> = (value: unknown) => T;

export function where<T>(isRight: (value: unknown) => boolean): Shape<T> {
  return (value) => {
    if (!isRight(value)) throw new TypeError("wrong shape");
    return value as T;
  };
}

export const number = where<number>(Number.isFinite);
export const boolean = where<boolean>((value) => typeof value === "boolean");
export const string = where<string>((value) => typeof value === "string");
export const anyFields = where<Fields>(isFields);

export function text(maxChars: number): Shape<string> {
  return (value) => cut(string(value), maxChars);
}

export function oneOf<T>(...allowed: T[]): Shape<T> {
  return where((value) => allowed.includes(value as T));
}

export function optional<T>(shape: Shape<T>): Shape<T | undefined> {
  return (value) => (value === undefined ? undefined : shape(value));
}

export function nullable<T>(shape: Shape<T>): Shape<T | null> {
  return (value) => (value === undefined || value === null ? null : shape(value));
}

export function list<T>(shape: Shape<T>, maxItems: number): Shape<T[]> {
  return (value) => where<unknown[]>(Array.isArray)(value).slice(0, maxItems).map(shape);
}

/** Fields that are not listed are dropped. */
export function fields(shapes: Record<string, Shape>): Shape<Fields> {
  return (value) => {
    const kept = Object.entries(shapes).map(([name, shape]) => [name, shape(anyFields(value)[name])]);
    return Object.fromEntries(kept.filter(([, field]) => field !== undefined));
  };
}

/** The shape that the field `key` names. */
export function chosenBy(key: string, choices: Record<string, Record<string, Shape>>): Shape<Fields> {
  const choice = oneOf(...Object.keys(choices));
  return (value) => fields({ [key]: choice, ...choices[choice(anyFields(value)[key])] })(value);
}
