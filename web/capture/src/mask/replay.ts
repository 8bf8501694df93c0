import { cut, type Fields, isFields } from "../json";
import { MAX_KEY_CHARS } from "../limits";
import { FULL_SNAPSHOT, INCREMENTAL, INPUT, META, MUTATION } from "../rrweb";
import { isSecretKey } from "./names";
import { asterisks, maskSecrets, maskString, REDACTED } from "./text";

const CSS_ATTRIBUTES = ["_cssText", "style", "class"];
const READABLE_ATTRIBUTE = /^(alt|title|label|placeholder|aria-(label|description|placeholder|valuetext))$/;
const CAPTIONED_INPUTS = ["submit", "button", "reset"];

const listOf = (value: unknown): Fields[] => (Array.isArray(value) ? value.filter(isFields) : []);

/** Masks rrweb events in place. CSS stays whole, as `.password:hover` is no assignment. */
export class ReplayMask {
  /** Style elements and their texts. */
  private readonly cssIds = new Set<unknown>();
  /** Meta elements such as `csrf-token`. */
  private readonly secretIds = new Set<unknown>();

  constructor(private readonly maskText: boolean) {}

  apply({ type, data }: Fields): void {
    if (!isFields(data)) return;
    if (type === META && typeof data.href === "string") data.href = maskString(data.href);
    if (type === FULL_SNAPSHOT) {
      this.cssIds.clear();
      this.secretIds.clear();
      this.node(data.node, null);
    }
    if (type === INCREMENTAL && data.source === MUTATION) this.mutation(data);
    if (type === INCREMENTAL && data.source === INPUT && typeof data.text === "string") {
      data.text = maskSecrets(data.text);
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
    this.attributes(node);
    for (const child of listOf(node.childNodes)) this.node(child, node.id);
  }

  private text(id: unknown, text: unknown): unknown {
    if (typeof text !== "string" || this.cssIds.has(id)) return text;
    return this.maskText ? asterisks(text) : maskSecrets(text);
  }

  private attributes({ id, tagName, attributes }: Fields): void {
    if (!isFields(attributes)) return;
    if (tagName === "meta" && typeof attributes.name === "string" && isSecretKey(attributes.name)) {
      this.secretIds.add(id);
    }
    const hasCaption = tagName === "input" && CAPTIONED_INPUTS.some((type) => type === attributes.type);
    for (const [name, value] of Object.entries(attributes)) {
      if (typeof value !== "string" || value === "" || CSS_ATTRIBUTES.includes(name)) continue;
      const isReadable = READABLE_ATTRIBUTE.test(name) || (hasCaption && name === "value");
      if (isSecretKey(name) || (name === "content" && this.secretIds.has(id))) attributes[name] = REDACTED;
      else attributes[name] = this.maskText && isReadable ? asterisks(value) : maskSecrets(value);
    }
  }
}

/** A page names its attributes and style properties, and the server refuses a recording with a longer key. */
function cutKeys(value: unknown): void {
  if (Array.isArray(value)) value.forEach(cutKeys);
  if (!isFields(value)) return;
  for (const [key, field] of Object.entries(value)) {
    cutKeys(field);
    if (key.length <= MAX_KEY_CHARS) continue;
    Reflect.deleteProperty(value, key);
    value[cut(key, MAX_KEY_CHARS)] = field;
  }
}
