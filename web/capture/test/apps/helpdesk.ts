// Rendered on the server: forms that post, hidden fields, and a script for analytics.

import { answer, serve } from "../harness";
import { type App, escapeHtml, pageOfForm, typeInto } from "./app";

const [CSRF, TICKET] = ["f3A9kQ2xL7mZ0pB4vN8c", "3b241101-e2bb-4255-8caf-4136c566a962"];

const COMMIT = "9f3c2a7d41b8e605c1d7a3b2e4f6081927ac5de3";

const signUp = `<h1>Summer opening hours</h1><a href="/help?r=${CSRF}#rate-limits">Help</a>
  <form method="post" action="/welcome">
    <input type="hidden" name="_f" value="${CSRF}"><input type="hidden" name="last_commit" value="${COMMIT}">
    <p>Built from ${COMMIT}</p><input type="hidden" name="step" value="choose-a-plan">
    <table>
      <tr><td>Name</td><td><input name="f1"></td></tr>
      <tr><td>Password</td><td><input name="f2" type="password" placeholder="Twelve letters at least"></td></tr>
    </table>
    <label>Model budget <input name="max_tokens" value="40960000"></label>
    <button>Sign up</button>
  </form>
  <script>
    document.forms[0].f2.oninput = ({ target }) => fetch("/strength?" + new URLSearchParams({ q2: target.value }));
  </script>`;

const welcome = pageOfForm(
  (
    form,
  ) => `<h1>Saved for ${escapeHtml(form.get("f1"))}</h1><p>Hello ${escapeHtml(form.get("f1").split(" ")[0])}</p><p>Next is choose-a-plan, in ticket ${TICKET}.</p>
    <p title="${escapeHtml(form.get("f2"))}">We mailed ${escapeHtml(form.get("f2"))} to you.</p>
    <pre>max_tokens = ${escapeHtml(form.get("max_tokens"))}</pre>
    <script>
      fetch("/debug", { method: "POST", body: ${JSON.stringify(`<i>${escapeHtml(form.get("f2"))}</i> was accepted`)} })
        .then(() => document.body.append("Done"));
    </script>`,
);

export const helpdesk: App = {
  start: () => serve({ "/": signUp, "/welcome": welcome, "/strength": answer("text/plain", "fair") }),
  async visit(page, url) {
    await page.goto(url);
    await typeInto(page, { "[name=f1]": "Ilse Vandermolen", "[name=f2]": "Summer2024!" });
    await page.getByRole("button").click();
    await page.getByText("Done").waitFor();
  },
  secrets: [CSRF, "Summer2024!", "Summer2024%21", "Summer2024&#33;", "Summer20", "Ilse", "Vandermolen"],
  evidence: [
    ...["Summer opening hours", "#rate-limits", "Twelve letters at least", "max_tokens = 40960000"],
    ...["Next is choose-a-plan", TICKET, COMMIT, "was accepted"],
  ],
};
