type Method = (this: never, ...args: never[]) => unknown;

/** Wraps a method until the signal. If another script has wrapped it since, the wrapper stays and only passes on. */
export function hook<Owner extends Record<Name, Method>, Name extends keyof Owner>(
  owner: Owner,
  name: Name,
  signal: AbortSignal,
  wrapper: (callOriginal: () => ReturnType<Owner[Name]>, args: unknown[], self: Owner) => ReturnType<Owner[Name]>,
): void {
  const original = owner[name];
  function hooked(this: Owner, ...args: unknown[]): unknown {
    const callOriginal = (): ReturnType<Owner[Name]> => Reflect.apply(original, this, args);
    return signal.aborted ? callOriginal() : wrapper(callOriginal, args, this);
  }
  // Unlike an assignment, this does not throw where the page has frozen the owner.
  Reflect.set(owner, name, hooked);
  signal.addEventListener("abort", () => (owner[name] as unknown) === hooked && Reflect.set(owner, name, original));
}
