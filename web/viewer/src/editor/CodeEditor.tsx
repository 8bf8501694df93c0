import "./CodeEditor.css";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { syntaxHighlighting } from "@codemirror/language";
import { Compartment, EditorState, type Extension, Prec } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import {
  type ReactNode,
  type Ref,
  useEffect,
  useEffectEvent,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
} from "react";

/** From 1, and in characters, as the server counts. */
export interface Place {
  line: number;
  column: number;
}

export interface EditorHandle {
  goTo(place: Place): void;
  /** At the cursor. */
  insert(text: string): void;
}

interface Props {
  label: string;
  value: string;
  /** Without it, the text cannot be edited. */
  onChange?: (value: string) => void;
  /** Ctrl+Enter or Cmd+Enter. */
  onSubmit?: () => void;
  language: Extension;
  ref?: Ref<EditorHandle>;
}

const changing = new Compartment();

/** Tab is left to the browser, so that the keyboard is never trapped. */
export function CodeEditor({ label, value, onChange, onSubmit, language, ref }: Props): ReactNode {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const isReadOnly = !onChange;
  const changed = useEffectEvent((text: string) => text !== value && onChange?.(text));
  const submit = useEffectEvent(() => onSubmit?.());

  useLayoutEffect(() => {
    const run = (): boolean => {
      submit();
      return true;
    };
    const extensions = [
      lineNumbers(),
      history(),
      syntaxHighlighting(classHighlighter),
      Prec.highest(keymap.of(["Ctrl-Enter", "Cmd-Enter"].map((key) => ({ key, run })))),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      EditorView.lineWrapping,
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && changed(state.doc.toString())),
      changing.of([]),
    ];
    const editor = new EditorView({ parent: parent.current ?? undefined, extensions });
    view.current = editor;
    return () => editor.destroy();
  }, []);

  useEffect(() => {
    const attributes = EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" });
    view.current?.dispatch({
      effects: changing.reconfigure([language, attributes, EditorState.readOnly.of(isReadOnly)]),
    });
  }, [language, label, isReadOnly]);

  useLayoutEffect(() => {
    const doc = view.current?.state.doc;
    if (doc && doc.toString() !== value)
      view.current?.dispatch({ changes: { from: 0, to: doc.length, insert: value } });
  }, [value]);

  useImperativeHandle(ref, () => ({
    goTo({ line, column }) {
      if (!view.current) return;
      const { state } = view.current;
      const { from, text } = state.doc.line(Math.min(Math.max(line, 1), state.doc.lines));
      const anchor = from + [...text].slice(0, column - 1).join("").length;
      view.current.dispatch({ selection: { anchor, head: state.wordAt(anchor)?.to }, scrollIntoView: true });
      view.current.focus();
    },
    insert(text) {
      view.current?.dispatch(view.current.state.replaceSelection(text));
      view.current?.focus();
    },
  }));

  return <div ref={parent} className="code-editor" />;
}
