import { Settings as SettingsIcon } from "lucide-react";
import type { ReactNode } from "react";
import { isSetUp } from "../settings";
import { mount } from "../ui/mount";
import { useSettings, useStatus } from "../ui/hooks";
import { Running } from "../ui/Running";
import { Start } from "./Start";
import { Waiting } from "./Waiting";
import "./popup.css";

const openOptions = (): Promise<void> => chrome.runtime.openOptionsPage();

function Popup(): ReactNode {
  const [status, refresh] = useStatus();
  const loaded = useSettings();
  if (status === undefined || !loaded) return null;
  if (status) return <Running status={status} refresh={refresh} />;
  return (
    <div className="stack">
      <div className="row">
        <img src="/icon-32.png" alt="" width={20} height={20} />
        <h1 className="grow">Playhead</h1>
        <button type="button" className="button quiet" onClick={openOptions}>
          <SettingsIcon />
          Settings
        </button>
      </div>
      {isSetUp(loaded.settings) ? (
        <Start {...loaded} />
      ) : (
        <>
          <p>Choose the server and the project that your recordings go to.</p>
          <button type="button" className="button primary popup-start" onClick={openOptions}>
            Set up
          </button>
        </>
      )}
      <Waiting />
    </div>
  );
}

mount(
  <main>
    <Popup />
  </main>,
);
