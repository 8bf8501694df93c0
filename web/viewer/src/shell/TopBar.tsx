import "./TopBar.css";
import type { Session } from "@playhead/client";
import { useMutation } from "@tanstack/react-query";
import { LogOut } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useLocation } from "wouter";
import { useCan } from "../api";
import { signOut } from "../api/session";
import { Failure } from "../ui";
import { setParameters } from "../ui/address";
import { Options } from "../ui/Field";
import { focusMain, MAIN_ID } from "./arrival";
import logo from "./logo.svg";
import { remember } from "./preferences";
import { useProjects } from "./projects";
import { EXTENSION_PATH, SECTIONS, sectionsFor } from "./sections";
import { applyTheme, savedTheme, THEMES } from "./theme";

/** Without a session, only the name and the theme. */
export function TopBar({ session }: { session?: Session }): ReactNode {
  return (
    <header className="top-bar">
      <a
        href={`#${MAIN_ID}`}
        className="top-bar-skip button"
        onClick={(event) => {
          // Following it would replace the fragment, which holds a share link's token.
          event.preventDefault();
          focusMain();
        }}
      >
        Skip to content
      </a>
      <span className="top-bar-name">
        <img src={logo} alt="" width={20} height={20} draggable={false} />
        Playhead
      </span>
      {session && <Navigation />}
      <div className="top-bar-tools">
        {session && <ProjectPicker />}
        <ThemePicker />
        {session && <Account session={session} />}
      </div>
    </header>
  );
}

function Navigation(): ReactNode {
  const can = useCan();
  const [location] = useLocation();
  const here = location === "/" ? SECTIONS.threads.path : location;
  return (
    <nav aria-label="Main">
      {[...sectionsFor(can), { name: "Extension", path: EXTENSION_PATH }].map(({ name, path }) => (
        <Link key={path} href={path} aria-current={here.startsWith(path) ? "page" : undefined}>
          {name}
        </Link>
      ))}
    </nav>
  );
}

function ProjectPicker(): ReactNode {
  const { all, chosen, choose } = useProjects();
  const [location, navigate] = useLocation();
  if (!all || !chosen) return null;

  // An open thread, or a later page of a list, belongs to the project that is being left.
  function change(id: string): void {
    const list = /^\/(threads|sessions|recordings)(?=\/.)/.exec(location)?.[0];
    if (list) navigate(list);
    else setParameters({ after: "", runs: "", project: id });
    choose(id);
  }

  return (
    <select className="field" aria-label="Project" value={chosen.id} onChange={(event) => change(event.target.value)}>
      {all.map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </select>
  );
}

function ThemePicker(): ReactNode {
  const [theme, setTheme] = useState(savedTheme);
  const change = (next: string): void => {
    setTheme(next);
    applyTheme(next);
    remember("theme", next);
  };
  return (
    <select className="field" aria-label="Theme" value={theme} onChange={(event) => change(event.target.value)}>
      <Options of={THEMES} />
    </select>
  );
}

function Account({ session: { key, via } }: { session: Session }): ReactNode {
  const leaving = useMutation({ mutationFn: signOut });
  return (
    <>
      <span className="top-bar-who muted" title={key.role ? `${key.name} (${key.role})` : key.name}>
        <span className="visually-hidden">Signed in as </span>
        {key.name}
      </span>
      {via !== "proxy" && (
        <button type="button" className="button quiet" onClick={() => leaving.mutate()}>
          <LogOut />
          Sign out
        </button>
      )}
      <Failure error={leaving.error} />
    </>
  );
}
