import { execFileSync } from "node:child_process";
import { withFolder } from "@playhead/testing";
import { expect, test } from "vitest";
import { revisionOf } from "../src/reporter/revision";
import { asPairs } from "../src/reporter/tags";

const commit = "9fceb02d0ae598e95dc970b74767f19372d61af8";

test.each([
  ["a push on GitHub", { GITHUB_HEAD_REF: "", GITHUB_REF_NAME: "fix/cart", GITHUB_SHA: commit }],
  ["a pull request on GitHub", { GITHUB_HEAD_REF: "fix/cart", GITHUB_REF_NAME: "7/merge", GITHUB_SHA: commit }],
  ["GitLab", { CI_COMMIT_REF_NAME: "fix/cart", CI_COMMIT_SHA: commit }],
  ["Azure Pipelines", { BUILD_SOURCEBRANCH: "refs/heads/fix/cart", BUILD_SOURCEVERSION: commit }],
  ["Jenkins", { GIT_BRANCH: "origin/fix/cart", GIT_COMMIT: commit }],
])("the variables of %s give the branch and the commit", (_, env) => {
  expect(revisionOf(".", env)).toEqual({ branch: "fix/cart", commit });
});

test("without such variables git is asked, and what it does not know is left out", () =>
  withFolder(async (cwd) => {
    const git = (...args: string[]): string => execFileSync("git", args, { cwd, encoding: "utf8", stdio: "pipe" });
    expect(revisionOf(cwd, {})).toEqual({});
    git("init", "--initial-branch", "trunk");
    git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--allow-empty", "--message", "Begin");
    const head = git("rev-parse", "HEAD").trim();
    expect(revisionOf(cwd, { BUILDKITE_COMMIT: "HEAD" })).toEqual({ branch: "trunk", commit: head });
    git("checkout", "--detach");
    expect(revisionOf(cwd, {})).toEqual({ commit: head });
  }));

test("a tag without a value is left out, and a long one is cut between characters", () => {
  const start = "a".repeat(499);
  expect(asPairs({ project: "", branch: undefined, test: `${start}🛒 and more` })).toEqual([`test=${start}`]);
});
