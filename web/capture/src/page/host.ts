import { FULL_SNAPSHOT, INCREMENTAL, MUTATION } from "../rrweb";

interface Node {
  id: number;
  tagName?: string;
  childNodes?: Node[];
}

interface Change {
  source: number;
  id?: number;
  adds: { node: Node; nextId: number | null }[];
  removes: { id: number }[];
  attributes: { id: number }[];
  texts: unknown[];
}

/** Takes the host's element out of rrweb's events. Blocking it would leave a placeholder. */
export class HostFilter {
  private readonly ids = new Set<unknown>();

  constructor(private readonly tag: string) {}

  /** Changes the event in place. Gives false if nothing is left of it. */
  strip({ type, data }: { type: number; data: unknown }): boolean {
    if (type === FULL_SNAPSHOT) {
      const html = (data as { node: Node }).node.childNodes?.find(({ tagName }) => tagName === "html");
      if (html) html.childNodes = html.childNodes?.filter((node) => !this.isHost(node));
    }
    if (type !== INCREMENTAL) return true;
    const change = data as Change;
    if (change.source !== MUTATION) return !this.ids.has(change.id);
    change.adds = change.adds.filter(({ node }) => !this.isHost(node));
    for (const add of change.adds) if (this.ids.has(add.nextId)) add.nextId = null;
    change.removes = change.removes.filter(({ id }) => !this.ids.has(id));
    change.attributes = change.attributes.filter(({ id }) => !this.ids.has(id));
    return [change.adds, change.removes, change.attributes, change.texts].some((list) => list.length > 0);
  }

  private isHost({ id, tagName }: Node): boolean {
    if (tagName === this.tag) this.ids.add(id);
    return tagName === this.tag;
  }
}
