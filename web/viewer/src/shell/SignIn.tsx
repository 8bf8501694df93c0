import "./SignIn.css";
import { type FormEvent, type ReactNode, useEffect, useState } from "react";
import { leaveForProvider } from "../api/provider";
import { providerUrl, signIn } from "../api/session";
import { Failure, useTitle } from "../ui";

export function SignIn({ reason }: { reason?: unknown }): ReactNode {
  useTitle("Sign in");
  const [error, setError] = useState<unknown>();
  const [isBusy, setBusy] = useState(false);
  const [provider, setProvider] = useState<string>();
  useEffect(() => void providerUrl().then(setProvider), []);

  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    if (isBusy) return;
    setBusy(true);
    signIn(String(new FormData(event.currentTarget).get("key")).trim())
      .catch(setError)
      .finally(() => setBusy(false));
  }

  return (
    <form className="sign-in card stack" onSubmit={submit}>
      <h1>Sign in</h1>
      <Failure error={error ?? reason} />
      {provider && (
        <>
          <button type="button" className="button primary" onClick={() => leaveForProvider(provider, false)}>
            Continue with single sign-on
          </button>
          <button type="button" className="button quiet" onClick={() => leaveForProvider(provider, true)}>
            Use another account
          </button>
          <hr />
        </>
      )}
      <label>
        Key
        <input className="field mono" name="key" type="password" autoComplete="off" required autoFocus />
      </label>
      <button className={provider ? "button" : "button primary"} aria-disabled={isBusy}>
        Sign in
      </button>
      <p className="muted">
        Ask an administrator for a key, or make one on the server with <code>playhead key create --role reviewer</code>.
      </p>
    </form>
  );
}
