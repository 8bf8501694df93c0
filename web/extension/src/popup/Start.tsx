import { originOf } from "@playhead/capture";
import { Video } from "lucide-react";
import type { ReactNode } from "react";
import type { Loaded } from "../settings";
import { useAction, useLoaded, worker } from "../ui/hooks";
import { Failure } from "../ui/parts";
import { PrivacyChoices } from "../ui/PrivacyChoices";
import { Redirects } from "../ui/Redirects";

async function frontTab(): Promise<{ tabId: number; site: string }> {
  const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
  const site = originOf(tab?.url ?? "");
  if (tab?.id !== undefined && site) return { tabId: tab.id, site };
  throw new Error(
    "This page cannot be recorded: Chrome protects it, or it is no website. Open an http or https address.",
  );
}

export function Start(loaded: Loaded): ReactNode {
  const { value: tab, error } = useLoaded(frontTab);
  const starting = useAction();
  if (!tab) return <Failure>{error}</Failure>;
  const start = (withVideo: boolean): Promise<void> =>
    starting.run(async () => {
      await worker.start({ tabId: tab.tabId, withVideo });
      close();
    });
  return (
    <>
      <p className="hint line">
        <strong>{new URL(tab.site).host}</strong> to the project <strong>{loaded.settings.project}</strong>
      </p>
      <button
        type="button"
        className="button primary popup-start"
        disabled={starting.isBusy}
        onClick={() => start(true)}
      >
        <Video />
        Record video + session
      </button>
      <Failure>{starting.error}</Failure>
      <details>
        <summary>Options</summary>
        <div className="stack">
          <button type="button" className="button" disabled={starting.isBusy} onClick={() => start(false)}>
            Record session only
          </button>
          <PrivacyChoices {...loaded} />
          <Redirects {...loaded} site={tab.site} label="Capture across redirect sites" />
        </div>
      </details>
    </>
  );
}
