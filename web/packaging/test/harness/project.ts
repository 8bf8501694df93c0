// A user's project, outside the checkout.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { chromiumFlags, findChromium, isolatedEnv } from "@playhead/testing";
import { expect, inject } from "vitest";
import { manifestIn, productVersion, WEB } from "../../src/workspace";

export type Env = Record<string, string | undefined>;

export interface Ended {
  status: number;
  stdout: string;
  stderr: string;
}

/** Without what `npm test` adds, by which a program could find the checkout's packages. */
const USER_ENV: Env = {
  ...Object.fromEntries(
    Object.entries(isolatedEnv).filter(([name]) => !/^(npm_config_(local_)?prefix|NODE_|VITEST)/.test(name)),
  ),
  PATH: process.env.PATH?.split(delimiter)
    .filter((folder) => !folder.includes("node_modules"))
    .join(delimiter),
  npm_config_update_notifier: "false",
  FORCE_COLOR: "0",
  NO_COLOR: undefined,
};

export class Project {
  private constructor(
    readonly folder: string,
    private readonly readme: string,
  ) {}

  /** Installs what the package's README says to, and `tools`. Others' packages get the checkout's versions. */
  static async install(name: string, tools: string[], type: "module" | "commonjs" = "module"): Promise<Project> {
    const folder = await mkdtemp(join(tmpdir(), "playhead-user-"));
    const tarball = join(inject("tarballs"), `playhead-${name}-${productVersion()}.tgz`);
    const project = new Project(folder, await readFile(join(WEB, name, "README.md"), "utf8"));
    const [, command = ""] = /^ {4}npm install (.+)$/m.exec(project.readme) ?? [];
    const [own, ...others] = command.split(" ");
    expect(own).toBe(`./playhead-${name}-*.tgz`);
    const pinned = [...others, ...tools].map((it) => `${it}@${manifestIn(join(WEB, "node_modules", it)).version}`);

    await project.write("package.json", JSON.stringify({ private: true, type }));
    await project.succeed("npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", tarball, ...pinned]);
    expect(await project.read(`node_modules/@playhead/${name}/README.md`)).toBe(project.readme);
    // So the examples' browser finds no host but this machine, whatever flags they give it.
    const browser = [findChromium(), ...chromiumFlags, "--no-sandbox"].map((word) => `'${word}'`).join(" ");
    await writeFile(join(folder, "chromium"), `#!/bin/sh\nexec ${browser} "$@"\n`, { mode: 0o755 });
    return project;
  }

  /** The README's code blocks in this language, with a test's own values in place of the given ones. */
  examples(language: string, values: Record<string, string> = {}): string[] {
    const blocks = this.readme.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"));
    const filled = (code: string): string =>
      Object.entries(values).reduce((sofar, [given, own]) => sofar.replaceAll(given, own), code);
    return [...blocks].map(([, code = ""]) => filled(code));
  }

  async write(path: string, content: string | undefined): Promise<void> {
    if (content === undefined) throw new Error(`there is nothing to write to ${path}`);
    await mkdir(dirname(join(this.folder, path)), { recursive: true });
    await writeFile(join(this.folder, path), content);
  }

  read(path: string): Promise<string> {
    return readFile(join(this.folder, path), "utf8");
  }

  /** Checks these files and the packages' own declarations, and writes JavaScript into `built`. */
  async compile(...files: string[]): Promise<void> {
    const compilerOptions = { strict: true, module: "nodenext", target: "es2023", jsx: "react-jsx", outDir: "built" };
    await this.write("tsconfig.json", JSON.stringify({ compilerOptions, files }));
    await this.succeed(process.execPath, [join(WEB, "node_modules/typescript/bin/tsc"), "--skipDefaultLibCheck"]);
  }

  async run(program: string, args: string[], env: Env = {}): Promise<Ended> {
    const child = spawn(program, args, {
      cwd: this.folder,
      env: { ...USER_ENV, CHROMIUM: join(this.folder, "chromium"), ...env },
      stdio: ["ignore", "pipe", "pipe"],
    });
    const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
    return { status, stdout, stderr };
  }

  /** Gives its standard output. */
  async succeed(program: string, args: string[], env?: Env): Promise<string> {
    const { status, stdout, stderr } = await this.run(program, args, env);
    expect(status, `${program} ${args.join(" ")}\n${stdout}${stderr}`).toBe(0);
    return stdout;
  }

  remove(): Promise<void> {
    return rm(this.folder, { recursive: true, force: true });
  }
}
