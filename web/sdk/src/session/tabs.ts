import { newId } from "./id";
import { Stored } from "./stored";

const MOST_PARKED = 20;

export interface Tab {
  sessionId: string;
  tabId: string;
  nextIndex: number;
}

/**
 * Hands a tab's id and next index from one page load to the next. The server ignores an index that it has seen, and a
 * duplicated tab gets a copy of `sessionStorage`. So a tab is stored only while no page records it, and a list that all
 * tabs share lets only one page take it up. In any doubt, the page begins a new tab.
 */
export class Tabs {
  private readonly own: Stored<Tab>;
  private readonly parked: Stored<string[]>;

  constructor(prefix: string) {
    this.own = new Stored("sessionStorage", `${prefix}tab`);
    this.parked = new Stored("localStorage", `${prefix}tabs`);
  }

  get isParked(): boolean {
    const tab = this.own.get();
    return tab !== undefined && this.parkedPlaces().includes(placeOf(tab));
  }

  take(sessionId: string): Tab {
    const tab = this.isParked ? this.own.get() : undefined;
    this.own.set();
    if (tab?.sessionId !== sessionId) return { sessionId, tabId: newId(), nextIndex: 0 };
    this.parked.set(this.parkedPlaces().filter((place) => place !== placeOf(tab)));
    return tab;
  }

  park(tab: Tab): void {
    this.own.set(tab);
    this.parked.set([...this.parkedPlaces(), placeOf(tab)].slice(-MOST_PARKED));
  }

  forget(): void {
    this.own.set();
    this.parked.set();
  }

  private parkedPlaces(): string[] {
    return [this.parked.get() ?? []].flat();
  }
}

const placeOf = ({ tabId, nextIndex }: Tab): string => `${tabId}/${nextIndex}`;
