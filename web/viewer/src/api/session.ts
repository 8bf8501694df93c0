import { ApiError, Client, isApiError, type Options, type Session } from "@playhead/client";
import { discardDrafts } from "./drafts";
import { returnFromProvider } from "./provider";

export type SessionState =
  | { status: "unknown" }
  | { status: "failed"; error: unknown }
  | { status: "signedOut"; reason?: unknown }
  | { status: "signedIn"; session: Session };

/** The server that this page came from. It adds no credentials but the cookie. */
export const client = new Client("");

const KEY_IN_LINK = "#key=";

let state: SessionState = { status: "unknown" };
const listeners = new Set<() => void>();
/** The last refusal of a request for the session, which names the sign-in provider. */
let lastRefusal: unknown;

export function sessionState(): SessionState {
  return state;
}

export function currentSession(): Session | undefined {
  return state.status === "signedIn" ? state.session : undefined;
}

export function watchSession(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Calls back once the key that is signed in is no longer. */
export function onKeyLeft(listener: () => void): void {
  let keyId = currentSession()?.key.id;
  watchSession(() => {
    const former = keyId;
    keyId = currentSession()?.key.id;
    if (former && former !== keyId) listener();
  });
}

function enter(next: SessionState): void {
  state = next;
  listeners.forEach((listener) => listener());
}

function sessionEnded(): void {
  enter({ status: "signedOut", reason: new Error("Your session has ended. Sign in again to go on.") });
}

/** `reason` is why an earlier try to sign in failed. */
async function loadSession(reason?: Error): Promise<void> {
  try {
    enter({ status: "signedIn", session: await client.session() });
  } catch (error) {
    const isRefused = error instanceof ApiError && error.status === 401;
    if (isRefused || isApiError(error, "FORBIDDEN")) lastRefusal = error;
    // A person whom the rules of single sign-on give no role may still have a key.
    if (isApiError(error, "FORBIDDEN")) enter({ status: "signedOut", reason: error });
    else if (!currentSession()) enter(isRefused ? { status: "signedOut", reason } : { status: "failed", error });
    else if (isRefused) sessionEnded();
    else throw error;
  }
}

/** Where a sign-in at the company's provider begins, if the server has one. It says so to whoever is signed out. */
export function providerUrl(): Promise<string | undefined> {
  const urlIn = (error: unknown): string | undefined =>
    error instanceof ApiError && typeof error.details?.signInUrl === "string" ? error.details.signInUrl : undefined;
  return lastRefusal ? Promise.resolve(urlIn(lastRefusal)) : client.session().then(() => undefined, urlIn);
}

export async function signIn(key: string): Promise<void> {
  enter({ status: "signedIn", session: await client.signIn(key) });
}

export async function signOut(): Promise<void> {
  await inSession((access) => client.signOut(access)).catch((error: unknown) => {
    if (!isApiError(error, "UNAUTHENTICATED")) throw error;
  });
  discardDrafts();
  enter({ status: "signedOut" });
}

/** Sends with the CSRF token, and once more with a new one if another tab has signed in with the same key since. */
export async function inSession<T>(send: (access: Options) => Promise<T>): Promise<T> {
  const attempt = async (): Promise<T> => {
    const session = currentSession();
    try {
      return await send({ csrfToken: session?.csrfToken });
    } catch (error) {
      // A late answer to a former session says nothing of this one.
      if (error instanceof ApiError && error.status === 401 && session && session === currentSession()) sessionEnded();
      throw error;
    }
  };
  const sender = currentSession()?.key.id;
  try {
    return await attempt();
  } catch (error) {
    if (!isApiError(error, "CSRF")) throw error;
    await loadSession();
    // What one person began is not done in another's name.
    if (currentSession()?.key.id !== sender) throw error;
    return attempt();
  }
}

/** Tells whether the address had a key. */
function signInByLink(): boolean {
  if (!location.hash.startsWith(KEY_IN_LINK)) return false;
  const key = location.hash.slice(KEY_IN_LINK.length);
  history.replaceState(history.state, "", location.pathname + location.search);
  signIn(key).catch((reason: unknown) => enter({ status: "signedOut", reason }));
  return true;
}

export function startSession({ needed }: { needed: boolean }): void {
  // A link that is pasted into a tab on the same page does not load it again.
  addEventListener("hashchange", signInByLink);
  const refusal = returnFromProvider();
  if (!signInByLink() && needed) void loadSession(refusal);
}
