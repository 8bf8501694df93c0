// The branch and the commit that are being tested.

import { execFileSync } from "node:child_process";

/** CI often checks out a commit without its branch, so its word counts first. A pull request's own branch leads. */
const BRANCH_VARIABLES = [
  ["GITHUB_HEAD_REF", "GITHUB_REF_NAME"],
  ["CI_MERGE_REQUEST_SOURCE_BRANCH_NAME", "CI_COMMIT_REF_NAME"], // GitLab
  ["SYSTEM_PULLREQUEST_SOURCEBRANCH", "BUILD_SOURCEBRANCH"], // Azure Pipelines
  ["TRAVIS_PULL_REQUEST_BRANCH", "TRAVIS_BRANCH"],
  ["CIRCLE_BRANCH", "BUILDKITE_BRANCH", "BITBUCKET_BRANCH"],
  ["CHANGE_BRANCH", "BRANCH_NAME", "GIT_BRANCH"], // Jenkins
].flat();

const COMMIT_VARIABLES = [
  "GITHUB_SHA",
  "CI_COMMIT_SHA",
  "BUILD_SOURCEVERSION",
  "TRAVIS_COMMIT",
  "CIRCLE_SHA1",
  "BUILDKITE_COMMIT",
  "BITBUCKET_COMMIT",
  "GIT_COMMIT",
];

export interface Revision {
  branch?: string;
  commit?: string;
}

export function revisionOf(folder: string, env: NodeJS.ProcessEnv): Revision {
  const branch = BRANCH_VARIABLES.map((name) => env[name]).find(Boolean);
  // Buildkite may say `HEAD`.
  const commit = COMMIT_VARIABLES.map((name) => env[name]).find((value) => /^[0-9a-f]{7,}$/i.test(value ?? ""));
  return {
    branch: branch?.replace(/^(refs\/heads|(refs\/remotes\/)?origin)\//, "") ?? git(folder, "branch", "--show-current"),
    commit: commit ?? git(folder, "rev-parse", "HEAD"),
  };
}

/** Gives nothing without git, or outside a repository. */
function git(cwd: string, ...args: string[]): string | undefined {
  try {
    return execFileSync("git", args, { cwd, encoding: "utf8", stdio: "pipe", timeout: 10_000 }).trim() || undefined;
  } catch {
    return undefined;
  }
}
