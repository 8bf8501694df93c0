import "./SignIn.css";
import { type FormEvent, type ReactNode, useState } from "react";
import { signIn } from "../api/session";
import { Failure, useTitle } from "../ui";

export function SignIn({ reason }: { reason?: unknown }): ReactNode {
  useTitle("Sign in");
  const [error, setError] = useState<unknown>();
  const [isBusy, setBusy] = useState(false);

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
      <label>
        Key
        <input className="field mono" name="key" type="password" autoComplete="off" required autoFocus />
      </label>
      <Failure error={error ?? reason} />
      <button className="button primary" aria-disabled={isBusy}>
        Sign in
      </button>
      <p className="muted">
        Ask an administrator for a key, or make one on the server with <code>playhead key create --role reviewer</code>.
      </p>
    </form>
  );
}
