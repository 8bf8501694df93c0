import { Driver } from "../browser/driver";
import { type Browser, type BrowserOptions, launchBrowser } from "../browser/launch";
import { Recorder } from "../flow/recorder";
import { FlowStore } from "../flow/store";
import { browserTools, inTurns, recorderTool, type Tool } from "./tools";

export interface WorkbenchOptions extends BrowserOptions {
  flows: string;
}

/** All the tools, outside a run. The browser starts at the first that needs it, and again if it was closed. */
export function openWorkbench(options: WorkbenchOptions): {
  tools: Tool[];
  isRecording(): boolean;
  close(): Promise<void>;
} {
  let open: { browser: Browser; driver: Driver } | undefined;
  const driver = async (): Promise<Driver> => {
    if (open) return open.driver;
    const browser = await launchBrowser(options);
    open = { browser, driver: new Driver(browser.context) };
    browser.context.on("close", () => {
      open = undefined;
      void browser.close();
    });
    return open.driver;
  };
  const recorder = new Recorder(new FlowStore(options.flows), driver);
  const tools = inTurns([...browserTools(driver, (done) => recorder.note(done)), recorderTool(recorder)]);
  return { tools, isRecording: () => recorder.isRecording, close: async () => open?.browser.close() };
}
