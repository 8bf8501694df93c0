import { useCallback, useEffect, useState } from "react";
import { messageOf } from "../errors";
import { type FromExtension, type Status, workerClient } from "../messages";
import { type Loaded, loadSettings } from "../settings";

const STATUS_EVERY_MS = 500;

export const worker = workerClient<FromExtension>();

export interface Outcome<T> {
  value?: T;
  error?: string;
}

/** Empty while `load` runs, which it does again whenever it is another function. */
export function useLoaded<T>(load: (signal: AbortSignal) => Promise<T>): Outcome<T> {
  const [state, setState] = useState<Outcome<T> & { of?: unknown }>({});
  useEffect(() => {
    const stopper = new AbortController();
    const settle = (outcome: Outcome<T>): void => void (stopper.signal.aborted || setState({ ...outcome, of: load }));
    load(stopper.signal).then(
      (value) => settle({ value }),
      (error) => settle({ error: messageOf(error) }),
    );
    return () => stopper.abort();
  }, [load]);
  return state.of === load ? state : {};
}

export interface Action {
  isBusy: boolean;
  error: string | undefined;
  run(action: () => Promise<unknown>): Promise<void>;
}

export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, "run">>({ isBusy: false, error: undefined });
  const run = useCallback(async (action: () => Promise<unknown>): Promise<void> => {
    setState({ isBusy: true, error: undefined });
    const error = await (async () => action())().then(() => undefined, messageOf);
    setState({ isBusy: false, error });
  }, []);
  return { ...state, run };
}

export function useSettings(): Loaded | undefined {
  const [loaded, setLoaded] = useState<Loaded>();
  useEffect(() => {
    const load = async (): Promise<void> => setLoaded(await loadSettings());
    void load();
    chrome.storage.onChanged.addListener(load);
    return () => chrome.storage.onChanged.removeListener(load);
  }, []);
  return loaded;
}

/** Null while nothing is recorded. Asking also starts the worker again, if Chrome has stopped it. */
export function useStatus(): [Status | null | undefined, refresh: () => Promise<void>] {
  const [status, setStatus] = useState<Status | null>();
  const refresh = useCallback(() => worker.status().then(setStatus, () => {}), []);
  useEffect(() => {
    void refresh();
    const timer = setInterval(refresh, STATUS_EVERY_MS);
    return () => clearInterval(timer);
  }, [refresh]);
  return [status, refresh];
}

export function useObjectUrl(blob: Blob | undefined): string | undefined {
  const [made, setMade] = useState<{ blob: Blob; url: string }>();
  useEffect(() => {
    if (!blob) return;
    const url = URL.createObjectURL(blob);
    setMade({ blob, url });
    return () => URL.revokeObjectURL(url);
  }, [blob]);
  return made?.blob === blob ? made?.url : undefined;
}
