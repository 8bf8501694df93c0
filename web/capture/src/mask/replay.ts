import type { Privacy } from "@playhead/recording";
import { cut, type Fields, isFields } from "../json";
import { MAX_KEY_CHARS } from "../limits";
import { doubted } from "../names/class";
import { classify } from "../names/classify";
import { isTypedIn, ruleOfField } from "../names/fields";
import { type Class, isAlwaysMasked } from "../names/vocabulary";
import { listOf } from "../nodes";
import { FULL_SNAPSHOT, INCREMENTAL, INPUT, META, MUTATION } from "../rrweb";
import { asterisks } from "./spans";
import type { TextMasking } from "./text";

/** Styles, geometry, and the names by which a page finds its own elements. */
const CODE_ATTRIBUTE =
  /^(_cssText|style|class|id|for|name|type|rel|role|slot|part|lang|autocomplete|media|sizes|d|points|viewBox|transform|x|y|(rr_)?(width|height))$/;
export const READABLE_ATTRIBUTE = /^(alt|title|label|placeholder|aria-(label|description|placeholder|valuetext))$/;
const CAPTIONED_INPUTS = ["submit", "button", "reset"];

/** Masks rrweb events in place. */
export class ReplayMask {
  /** Style elements and their texts. */
  private readonly cssIds = new Set<unknown>();
  /** What the name of a meta element, such as `csrf-token`, makes of its content. */
  private readonly metaClasses = new Map<unknown, Class | undefined>();

  constructor(
    private readonly mask: TextMasking,
    private readonly privacy: Partial<Privacy>,
  ) {}

  apply({ type, data }: Fields): void {
    if (!isFields(data)) return;
    if (type === META && typeof data.href === "string") data.href = this.mask.valueOrAddress(data.href);
    if (type === FULL_SNAPSHOT) {
      this.cssIds.clear();
      this.metaClasses.clear();
      this.node(data.node, null);
    }
    if (type === INCREMENTAL) {
      if (data.source === MUTATION) this.mutation(data);
      else if (data.source === INPUT && typeof data.text === "string") data.text = this.mask.shown(data.text);
      else this.styles(data);
    }
    cutKeys(data);
  }

  private mutation({ adds, texts, attributes }: Fields): void {
    for (const { node, parentId } of listOf(adds)) this.node(node, parentId);
    for (const change of listOf(texts)) change.value = this.text(change.id, change.value);
    listOf(attributes).forEach((change) => this.attributes(change));
  }

  private node(node: unknown, parentId: unknown): void {
    if (!isFields(node)) return;
    if (node.tagName === "style" || this.cssIds.has(parentId)) this.cssIds.add(node.id);
    if ("textContent" in node) node.textContent = this.text(node.id, node.textContent);
    if (node.tagName === "input" && isFields(node.attributes)) this.defaultValue(node.attributes);
    this.attributes(node);
    for (const child of listOf(node.childNodes)) this.node(child, node.id);
  }

  private text(id: unknown, text: unknown): unknown {
    if (typeof text !== "string") return text;
    return this.cssIds.has(id) ? this.mask.code(text) : this.readable(text);
  }

  private readable(text: string): string {
    if (!this.privacy.maskText) return this.mask.shown(text);
    this.mask.learnFrom(text);
    return asterisks(text);
  }

  /** Of a field that has been emptied, rrweb records the `value` attribute without asking for a mask. */
  private defaultValue(attributes: Fields): void {
    const attribute = (name: string): string => (typeof attributes[name] === "string" ? attributes[name] : "");
    if (!/[^*\s]/.test(attribute("value")) || !isTypedIn(attribute)) return;
    const rule = ruleOfField(attribute);
    if (!this.privacy.maskInputs && !isAlwaysMasked(rule)) return;
    if (rule && rule !== "bare-name") this.mask.secrets.learnFinished(attribute("value"), rule, "seen");
    attributes.value = asterisks(attribute("value"));
  }

  private attributes({ id, tagName, attributes }: Fields): void {
    if (!isFields(attributes)) return;
    if (tagName === "meta" && typeof attributes.name === "string")
      this.metaClasses.set(id, classify(attributes.name, "key"));
    const hasCaption = tagName === "input" && CAPTIONED_INPUTS.some((type) => type === attributes.type);
    for (const name in attributes) {
      const value = attributes[name];
      if (typeof value !== "string") this.styles(value);
      else if (CODE_ATTRIBUTE.test(name)) attributes[name] = this.mask.code(value);
      else if (READABLE_ATTRIBUTE.test(name) || (hasCaption && name === "value"))
        attributes[name] = this.readable(value);
      else if (name === "value") attributes[name] = this.mask.shown(value);
      else attributes[name] = this.mask.value(value, this.classOfAttribute(id, name));
    }
  }

  private classOfAttribute(id: unknown, name: string): Class | undefined {
    if (name === "content") return this.metaClasses.get(id);
    const of = classify(name, "key");
    return of && doubted(of);
  }

  /** The strings of a change to a style sheet, or to an element's style. */
  private styles(value: unknown): void {
    if (typeof value !== "object" || value === null) return;
    for (const [key, field] of Object.entries(value)) {
      if (typeof field === "string") Reflect.set(value, key, this.mask.code(field));
      else this.styles(field);
    }
  }
}

/** A page names its attributes and style properties, and the server refuses a recording with a longer key. */
function cutKeys(value: unknown): void {
  if (Array.isArray(value)) value.forEach(cutKeys);
  if (!isFields(value)) return;
  for (const key in value) {
    const field = value[key];
    if (typeof field === "object") cutKeys(field);
    if (key.length <= MAX_KEY_CHARS) continue;
    Reflect.deleteProperty(value, key);
    value[cut(key, MAX_KEY_CHARS)] = field;
  }
}
