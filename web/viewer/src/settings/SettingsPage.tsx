import "./SettingsPage.css";
import type { Project } from "@playhead/client";
import type { ComponentType, ReactNode } from "react";
import { Link, Redirect, useParams } from "wouter";
import { useCan } from "../api";
import { SETTINGS } from "../shell/sections";
import { Empty, useTitle } from "../ui";
import { Audit } from "./Audit";
import { Erasures } from "./Erasures";
import { Holds } from "./Holds";
import { Keys } from "./Keys";
import { People } from "./People";
import { Policy } from "./Policy";
import { Recorder } from "./Recorder";
import { Releases } from "./Releases";
import { Retention } from "./Retention";
import { Tracing } from "./Tracing";
import { Webhooks } from "./Webhooks";

type Name = keyof typeof SETTINGS;

const PANELS: Record<Name, ComponentType<{ project: Project }>> = {
  keys: Keys,
  recorder: Recorder,
  releases: Releases,
  tracing: Tracing,
  policy: Policy,
  retention: Retention,
  holds: Holds,
  people: People,
  erasures: Erasures,
  webhooks: Webhooks,
  audit: Audit,
};

export default function SettingsPage({ project }: { project: Project }): ReactNode {
  const can = useCan();
  const asked = useParams().name;
  const allowed = (Object.keys(SETTINGS) as Name[]).filter((name) => can(SETTINGS[name].scope));
  const open = allowed.find((name) => name === asked);
  useTitle(open ? SETTINGS[open].name : "Settings");
  if (!asked) return <Redirect to={`/settings/${allowed[0]}`} replace />;
  const Panel = open && PANELS[open];
  return (
    <>
      <h1>Settings</h1>
      <div className="settings">
        <nav aria-label="Settings">
          {allowed.map((name) => (
            <Link key={name} href={`/settings/${name}`} aria-current={name === open ? "page" : undefined}>
              {SETTINGS[name].name}
            </Link>
          ))}
        </nav>
        <div className="stack">
          {Panel ? <Panel project={project} /> : <Empty title="This key has no such settings" />}
        </div>
      </div>
    </>
  );
}
