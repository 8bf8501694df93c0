// The way to the company's sign-in provider, and back to the page that was open.

import { readStored, writeStored } from "./storage";

const OUTCOME_IN_LINK = "#signIn=";
const PLACE = "playhead.placeBeforeSignIn";

const REFUSALS = new Map([
  ["expired", "That sign-in took too long, or began in another browser. Try again."],
  ["denied", "The sign-in was cancelled, or your provider does not let you use Playhead."],
  ["no_identity", "Your provider did not say who you are. An administrator can check --oidc-identity-claim."],
  ["unverified", "Your provider has not verified your email address. Verify it there, or ask an administrator."],
  ["no_role", "Your account has no role in Playhead. Ask an administrator for one, or use another account."],
  ["provider_failed", "The sign-in provider could not be used. Try again; the server's log says what went wrong."],
  ["unavailable", "The server could not store your sign-in. Try again."],
]);

/** With `asksAgain` the provider asks who the person is, so that they can choose another account. */
export function leaveForProvider(url: string, asksAgain: boolean): void {
  writeStored("sessionStorage", PLACE, location.href);
  location.assign(asksAgain ? `${url}?again` : url);
}

function takePlace(): string | null {
  const place = readStored("sessionStorage", PLACE);
  writeStored("sessionStorage", PLACE, null);
  return place;
}

/** If the provider has just sent the person back, puts their former address in place. Gives why it failed, if so. */
export function returnFromProvider(): Error | undefined {
  if (!location.hash.startsWith(OUTCOME_IN_LINK)) return undefined;
  const refusal = REFUSALS.get(location.hash.slice(OUTCOME_IN_LINK.length));
  history.replaceState(null, "", takePlace() ?? "/");
  return refusal ? new Error(refusal) : undefined;
}
