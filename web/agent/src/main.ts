import { Command, CommanderError } from "commander";
import { addFlow } from "./commands/flow";
import { addMcp } from "./commands/mcp";
import { print } from "./commands/options";
import { addRun } from "./commands/run";
import { messageOf } from "./input";

const WRONG_USAGE = 2;

const program = new Command("playhead-agent")
  .description("Browser tools, flows and verified runs for agents")
  .exitOverride();
[addMcp, addFlow, addRun].forEach((add) => add(program));

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode && WRONG_USAGE;
  } else {
    print(`playhead-agent: ${messageOf(error)}`, process.stderr);
    process.exitCode = 1;
  }
}
