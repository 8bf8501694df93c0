/** A value that changes outside the UI, and tells whoever listens. */
export class Store<State extends object> {
  private readonly listeners = new Set<() => void>();

  constructor(public state: Readonly<State>) {}

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  update(change: Partial<State>): void {
    if (Object.entries(change).every(([name, value]) => this.state[name as keyof State] === value)) return;
    this.state = { ...this.state, ...change };
    this.listeners.forEach((listener) => listener());
  }
}
