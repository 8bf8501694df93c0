import { isSecretKey, spansSpelling } from "@playhead/capture";
import type { Page } from "playwright-core";
import { type Action, isCharacter } from "../browser/actions";
import type { Done } from "../browser/driver";
import { type Flow, FLOW_VERSION } from "./format";
import { allParametersOf, asTemplate, nameFor, partsOf, withTexts } from "./parameters";

/** A shorter secret stands in other texts by chance. */
const SHORTEST_ECHO = 4;

/** A flow that is being recorded. It knows the secrets that were typed, and the flow has only their names. */
export class Take {
  readonly flow: Flow;
  private readonly names = new Map<string, string>();

  constructor(
    name: string,
    readonly path: string,
    readonly page: Page,
  ) {
    const startUrl = /^https?:/.test(page.url()) ? page.url() : undefined;
    this.flow = { version: FLOW_VERSION, name, startUrl: startUrl && asTemplate(startUrl), steps: [] };
    if (startUrl) this.noteSecretsIn(startUrl);
    this.hideSecrets();
  }

  add({ action, secretName }: Done): void {
    const step = secretName ? this.withoutSecret(action, secretName) : withTexts(action, asTemplate);
    if (step) this.flow.steps.push(step);
    if (action.action === "navigate") this.noteSecretsIn(action.url);
    this.hideSecrets();
  }

  /** Also in the steps before the one that showed a text to be secret. */
  hideSecrets(): void {
    const secrets = [...this.names].filter(([value]) => value.length >= SHORTEST_ECHO);
    const replace = (template: string, [value, name]: readonly [string, string]): string => {
      const hidden = (text: string): string => splitAt(value, text).map(asTemplate).join(`{{${name}}}`);
      return partsOf(template)
        .map((part) => ("text" in part ? hidden(part.text) : `{{${part.parameter}}}`))
        .join("");
    };
    const hide = (template: string): string => secrets.reduce(replace, template);
    this.flow.steps = this.flow.steps.map((step) => withTexts(step, hide));
    this.flow.startUrl &&= hide(this.flow.startUrl);
  }

  private withoutSecret(action: Action, caption: string): Action | undefined {
    if (action.action === "fill") return { ...action, text: action.text && this.placeholder(action.text, caption) };
    if (action.action === "select") return { ...action, value: this.placeholder(String(action.value), caption) };
    if (action.action !== "key" || !action.selector) return action;
    // Keys that type into a secret field become one step, which fills it.
    const last = this.flow.steps.at(-1);
    const isSameField = last?.action === "fill" && JSON.stringify(last.selector) === JSON.stringify(action.selector);
    if (!isCharacter(action.key)) return action;
    return isSameField && last.text
      ? undefined
      : { action: "fill", selector: action.selector, text: `{{${this.newName(caption)}}}` };
  }

  private noteSecretsIn(address: string): void {
    const { password, search, hash } = new URL(address);
    if (password) this.placeholder(password, "password");
    for (const [, name = "", value = ""] of (search + hash).matchAll(/[?&#]([^=&#]+)=([^&#]+)/g)) {
      if (isSecretKey(name)) this.placeholder(value, name);
    }
  }

  private placeholder(value: string, caption: string): string {
    const name = this.names.get(value) ?? this.newName(caption);
    this.names.set(value, name);
    return `{{${name}}}`;
  }

  private newName(caption: string): string {
    return nameFor(caption, [...allParametersOf(this.flow), ...this.names.values()]);
  }
}

/** As `text.split(value)`, in any spelling of the value. */
function splitAt(value: string, text: string): string[] {
  const spans = spansSpelling(value, text);
  return [0, ...spans.map(({ end }) => end)].map((start, index) => text.slice(start, spans[index]?.start));
}
