import { autocompletion, type CompletionSource } from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import { PostgreSQL, sql, SQLDialect } from "@codemirror/lang-sql";
import type { Extension } from "@codemirror/state";
import type { UseQueryResult } from "@tanstack/react-query";
import { useQuery } from "@tanstack/react-query";
import { call } from "../api";
import type { AnswerColumn } from "./answer";

export type Schema = Map<string, AnswerColumn[]>;

const COLUMNS = `SELECT table_name AS "table", column_name AS name, data_type AS type
FROM information_schema.columns WHERE table_schema = 'public' ORDER BY table_name, ordinal_position`;

/** PostgreSQL's own list would colour columns such as `level` and `name` as keywords. */
const DIALECT = SQLDialect.define({
  operatorChars: PostgreSQL.spec.operatorChars,
  keywords: `all analyze and as asc between by case cast cross desc describe distinct else end except exists explain
    false filter from full group having ilike in inner intersect interval is join left like limit not null nulls offset
    on or order outer over partition right select then true union using when where window with`.replace(/\s+/g, " "),
  types: "bigint boolean date decimal double int timestamp varchar",
});

export function useSchema(): UseQueryResult<Schema> {
  return useQuery({
    queryKey: ["sql.schema"],
    staleTime: Infinity,
    async queryFn({ signal }) {
      const { rows } = await call("sql.query", { query: COLUMNS }, { signal });
      const schema: Schema = new Map();
      for (const { table, ...column } of rows as (AnswerColumn & { table: string })[])
        schema.set(table, [...(schema.get(table) ?? []), column]);
      return schema;
    },
  });
}

/** CodeMirror offers columns only after `table.`. These are those of the tables that the query names, or else all. */
function bareColumns(schema: Schema): CompletionSource {
  return (context) => {
    const word = context.matchBefore(/[\w.]*/);
    const isQuoted = /String|Comment|Quoted/.test(syntaxTree(context.state).resolveInner(context.pos, -1).name);
    if (!word || isQuoted || word.text.includes(".") || (!word.text && !context.explicit)) return null;
    const words = new Set(context.state.doc.toString().toLowerCase().split(/\W+/));
    const named = [...schema].filter(([table]) => words.has(table));
    const names = (named.length > 0 ? named : [...schema]).flatMap(([, columns]) => columns.map(({ name }) => name));
    return { from: word.from, options: [...new Set(names)].map((label) => ({ label })), validFor: /^\w*$/ };
  };
}

export function sqlLanguage(schema: Schema = new Map()): Extension {
  const tables = Object.fromEntries([...schema].map(([table, columns]) => [table, columns.map(({ name }) => name)]));
  return [
    sql({ dialect: DIALECT, schema: tables, upperCaseKeywords: true }),
    DIALECT.language.data.of({ autocomplete: bareColumns(schema) }),
    autocompletion({ icons: false, interactionDelay: 0 }),
  ];
}
