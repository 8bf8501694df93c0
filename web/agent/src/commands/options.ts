import { type Command, InvalidArgumentError, Option } from "commander";

export const appended = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function pair(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value = ""] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError("It must be like name=value.");
  return { ...earlier, [name]: value };
}

export function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    if (!/^\d{1,9}$/.test(text) || Number(text) < least)
      throw new InvalidArgumentError(`It must be a whole number from ${least} on.`);
    return Number(text);
  };
}

export function withFlows(command: Command): Command {
  return command.addOption(
    new Option("--flows <DIR>", "the folder of the flows").default("playhead-flows").env("PLAYHEAD_FLOWS"),
  );
}

export function withBrowser(command: Command): Command {
  return withFlows(command)
    .option("--headed", "show the browser")
    .option("--browser-flag <FLAG>", "a flag for Chrome, such as --browser-flag=--no-sandbox", appended);
}

export function withServer(command: Command): Command {
  return command
    .addOption(
      new Option("--data <DIR>", "the local server's folder, without PLAYHEAD_URL")
        .default("playhead-data")
        .env("PLAYHEAD_DATA"),
    )
    .option("--project <NAME>", "the project; `default`, or the key's only one");
}

/** What a page or an agent wrote cannot steer the terminal. */
export function print(text: string, to: NodeJS.WriteStream = process.stdout): void {
  to.write(`${text.replace(/[^\P{Cc}\n\t]/gu, (it) => `\\u${it.charCodeAt(0).toString(16).padStart(4, "0")}`)}\n`);
}
