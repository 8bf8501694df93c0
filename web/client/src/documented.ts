// Finds an operation's parts in the generated types, exactly as the OpenAPI document has them.

import type { components, operations } from "./generated";

export type Name = keyof operations;

type Json<Body> = { content: { "application/json": Body } };

export type Input<N extends Name> = operations[N] extends { requestBody: Json<infer Body> } ? Body : never;

export type DocumentedAnswer<N extends Name> =
  operations[N]["responses"][200] extends Json<{ data: infer Data }> ? Data : never;

export type DocumentedFailure = components["responses"]["Failure"]["content"]["application/json"]["error"];

type Given<Part> = [NonNullable<Part>] extends [never] ? unknown : NonNullable<Part>;

/** Those of the path and of the query, together. */
export type ParametersOf<N extends Name> = Given<operations[N]["parameters"]["path"]> &
  Given<operations[N]["parameters"]["query"]>;

export type MediaTypeOf<N extends Name> = operations[N] extends { requestBody: { content: infer Content } }
  ? keyof Content
  : never;

/** The operations that take JSON and answer with JSON. */
export type Operation = { [N in Name]: [Input<N>] extends [never] ? never : Answering<N> }[Name];

/** The operations that take a file and answer with JSON. */
export type Upload = Exclude<{ [N in Name]: Answering<N> }[Name], Operation>;

type Answering<N extends Name> = [DocumentedAnswer<N>] extends [never] ? never : N;
