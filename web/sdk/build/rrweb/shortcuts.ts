import { type Patch, wholeFunction } from "../patches.ts";

/** These give the same results in less time, and so pay for the masking and the packing, which bare rrweb does not do. */
export const SHORTCUTS: Patch[] = [
  // To read `classList`, `childNodes` or `attributes`, a browser makes an object and keeps it with the node.
  // The SDK's block selector has the class too.
  [
    wholeFunction("isBlocked"),
    `function isBlocked(node, _, selector, checkAncestors) {
      const element = closestElementOfNode(node);
      const { closest, matches } = Element.prototype;
      return Boolean(element && (checkAncestors ? closest : matches).call(element, selector));
    }`,
  ],
  [
    wholeFunction("_isBlockedElement"),
    "const _isBlockedElement = (element, _, selector) => isBlocked(element, _, selector);",
  ],
  [
    wholeFunction("needMaskingText"),
    `let maskSelector;
    function needMaskingText(node, className, selector, checkAncestors) {
      // A text's parent has been asked, unless the ancestors are to be.
      const isAsked = checkAncestors || node.nodeType === 1;
      return isAsked && isBlocked(node, "", (maskSelector ??= "." + className + "," + selector), checkAncestors);
    }`,
  ],
  [
    wholeFunction("childNodes"),
    `function childNodes(node) {
      const children = [];
      for (let child = firstChild(node); child; child = nextSibling(child)) children.push(child);
      return children;
    }`,
  ],
  [/if \(n\.childNodes\) \{\n\s*n\.childNodes\./, "{ childNodes(n)."],
  [
    /const len = n\.attributes\.length;[^]*?const attr = n\.attributes\[i\];/,
    `for (const name of Element.prototype.getAttributeNames.call(n)) {
      const attr = { name, value: Element.prototype.getAttribute.call(n, name) };`,
  ],
  // Only a name with a hyphen can be a custom element's.
  [/if \(customElements\.get\(tagName\)\)/, 'if (tagName.includes("-") && customElements.get(tagName))'],
  // An object that has lost a property is slow to mask and to write as JSON.
  [/delete serializedNode\.needBlock;/, "if (serializedNode.needBlock) serializedNode.needBlock = undefined;"],
  [/const needBlock = _isBlockedElement\(.*\)/, "$& || undefined"],
  [/Object\.assign\(_serializedNode, \{ id \}\)/, "((_serializedNode.id = id), _serializedNode)"],
  // Of what was recorded of a node, only its id is needed later. The rest can then be freed once it is packed.
  [/this\.nodeMetaMap\.set\(n, meta\)/, "this.nodeMetaMap.set(n, id)"],
  [/^ {2}getId\(n\) \{[^]*?^ {2}\}/m, "getId(n) { return this.nodeMetaMap.get(n) ?? -1; }"],
  // Each read of a node's or a record's property is a call into the browser.
  [/\b\w+\.ELEMENT_NODE\b/g, "1"],
  [/\b\w+\.TEXT_NODE\b/g, "3"],
  [/\b\w+\.DOCUMENT_NODE\b/g, "9"],
  [wholeFunction("isIgnored"), "const isIgnored = (n) => mirror.getId(n) === IGNORED_NODE;"],
  [/\bm\.target\b/g, "changed"],
  [/"processMutation", \(m\) => \{/, "$& const changed = m.target;"],
  // Each of the browser's own getters and methods is looked up once, and not by its name at every call.
  [wholeFunction("getUntaintedAccessor"), "const untainted = {};"],
  [
    /getUntaintedAccessor\(("\w+"), n, "(\w+)"\)/g,
    '(untainted.$2 ??= Object.getOwnPropertyDescriptor(getUntaintedPrototype($1), "$2").get).call(n)',
  ],
  [/getUntaintedMethod\(("\w+"), n, "(\w+)"\)\(/g, "(untainted.$2 ??= getUntaintedPrototype($1).$2).call(n, "],
];
