import { parseJson } from "@playhead/capture/parts";

/** A value in the browser's storage. Where that is blocked or full, the value lasts as long as the page. */
export class Stored<Value> {
  private unsaved?: Value;

  constructor(
    private readonly area: "localStorage" | "sessionStorage",
    readonly name: string,
  ) {}

  /** Any script of the site can have written it. */
  get(): Value | undefined {
    try {
      return this.unsaved ?? (parseJson(window[this.area].getItem(this.name) ?? "") as Value | null) ?? undefined;
    } catch {
      return undefined;
    }
  }

  /** Without a value, it is removed. Gives whether the storage took the change. */
  set(value?: Value): boolean {
    this.unsaved = undefined;
    try {
      if (value === undefined) window[this.area].removeItem(this.name);
      else window[this.area].setItem(this.name, JSON.stringify(value));
      return true;
    } catch {
      this.unsaved = value;
      return false;
    }
  }
}
