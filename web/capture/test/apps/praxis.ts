// In German: a form that is sent in the address, with fields that only their labels name.

import { serve } from "../harness";
import { type App, typeInto } from "./app";

const LABELS = ["Nachname", "Straße und Hausnummer", "Telefonnummer", "Kennwort", "Diagnose", "Betreff"];
const VALUES = ["Grünewälder", "Lindenallee 47b", "0171 5550 1234", "Größe&Maß 9", "Morbus Basedow", "Neuer Termin"];

const anmeldung = `<form action="/danke">
  ${LABELS.map((label, index) => `<label for="f${index}">${label}</label><input id="f${index}" name="f${index}">`).join("")}
  <button>Absenden</button></form>`;

const danke = `<h1>Vielen Dank</h1><ul></ul><p>Passwort vergessen? Token ungültig: Signatur abgelaufen</p>
  <script>
    for (const value of new URLSearchParams(location.search).values()) {
      document.querySelector("ul").appendChild(document.createElement("li")).textContent = "Notiert ist " + value;
      console.log("übernommen", value);
    }
    console.warn("Rückruf an 017155501234 schlug fehl");
  </script>`;

export const praxis: App = {
  start: () => serve({ "/": anmeldung, "/danke": danke }),
  async visit(page, url) {
    await page.goto(url);
    await typeInto(page, Object.fromEntries(VALUES.map((value, index) => [`#f${index}`, value])));
    await page.getByRole("button").click();
    await page.getByText("Notiert ist Neuer Termin").waitFor();
  },
  secrets: [
    ...VALUES.slice(0, -1).flatMap((value) => [value, new URLSearchParams({ "": value }).toString().slice(1)]),
    "017155501234",
  ],
  evidence: ["Notiert ist Neuer Termin", "Neuer+Termin", "Token ungültig: Signatur abgelaufen", "schlug fehl"],
};
