import type { Finished } from "./parcel";

const CAUSES = ["exception", "failed_request"];

export function lineOfProblem({ kind, text, detail, count }: Finished["problems"][number]): string {
  return `${kind.replace("_", " ")}: ${text}${detail ? ` (${detail})` : ""}${count > 1 ? `, ${count} times` : ""}`;
}

/** XML cannot hold control characters or half an emoji, even as references. */
function escaped(text: string): string {
  const allowed = text.replace(/[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, "\ufffd");
  return allowed.replace(/[<>&"\t\n\r]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A test case for each run. An unverified one is an error, so that it does not pass for a success. */
export function toJunit(results: Finished[], server: string): string {
  const count = (outcome: string): number => results.filter(({ run }) => run.outcome === outcome).length;
  const cases = results.map(({ run, assertions, problems }, index) => {
    const open = assertions
      .filter(({ status }) => status !== "passed")
      .map((it) => `${it.title}: ${it.status ?? "not run"} (${it.observed ?? ""})`);
    const seconds =
      typeof run.goalToVerificationMs === "number" ? ` time="${(run.goalToVerificationMs / 1000).toFixed(3)}"` : "";
    const tag = run.outcome === "failed" ? "failure" : "error";
    // Many viewers of JUnit show only the message.
    const causes = CAUSES.flatMap((kind) => problems.find((it) => it.kind === kind)?.text ?? []);
    const message = [open[0] ?? "The scenario has no assertions", ...causes].join("; ");
    const body = [...open, ...problems.map(lineOfProblem)].join("\n");
    const problem = `      <${tag} type="${run.outcome}" message="${escaped(message)}">${escaped(body)}</${tag}>`;
    return [
      `    <testcase classname="${escaped(run.scenario)}" name="${escaped(`${run.agent.id}, run ${index + 1}`)}"${seconds}>`,
      ...(run.outcome === "passed" ? [] : [problem]),
      `      <system-out>${escaped(`${server}/recordings/${run.id}`)}</system-out>`,
      "    </testcase>",
    ];
  });
  const counts = `tests="${results.length}" failures="${count("failed")}" errors="${count("unverified")}"`;
  const suite = `  <testsuite name="${escaped(results[0]?.run.scenario ?? "")}" ${counts}>`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${counts}>`,
    suite,
    ...cases.flat(),
    "  </testsuite>",
    "</testsuites>",
    "",
  ].join("\n");
}
