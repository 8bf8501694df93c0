import "./Belongings.css";
import { type Covered, pathOf } from "@playhead/client";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { erasedThings } from "../ui";

const threadLink = (id: string): ReactNode => <Link href={`/threads/${id}`}>{id}</Link>;

const KINDS: { kind: keyof Covered; name: string; about?: string; link?: (id: string) => ReactNode }[] = [
  { kind: "threads", name: "Threads", link: threadLink },
  {
    kind: "clearedThreads",
    name: "Shared threads",
    about: "They also hold another person's evidence.",
    link: threadLink,
  },
  { kind: "recordings", name: "Recordings", link: (id) => <Link href={`/recordings/${id}`}>{id}</Link> },
  {
    kind: "assets",
    name: "Media files",
    link: (id) => (
      <a href={pathOf("assets.download", { id })} target="_blank" rel="noreferrer">
        {id}
      </a>
    ),
  },
  { kind: "archives", name: "Diagnostic archives", about: "They show on their threads." },
  { kind: "packets", name: "Diagnostic packets", about: "They show on their threads." },
];

export function hasAny(covered: Covered): boolean {
  return KINDS.some(({ kind }) => covered[kind].length > 0);
}

/** Everything of a subject, by kind. The children are its buttons. */
export function Belongings({ covered, children }: { covered: Covered; children: ReactNode }): ReactNode {
  return (
    <section className="settings-card card stack" aria-label="Their evidence">
      <h3>Found {erasedThings(covered)}</h3>
      {children}
      {KINDS.filter(({ kind }) => covered[kind].length > 0).map(({ kind, name, about, link }) => (
        <div key={kind} className="belongings-kind">
          <div>
            <h4>{name}</h4>
            {about && <p className="muted">{about}</p>}
          </div>
          <ul className="mono" aria-label={name} tabIndex={link ? undefined : 0}>
            {covered[kind].map((id) => (
              <li key={id}>{link?.(id) ?? id}</li>
            ))}
          </ul>
        </div>
      ))}
    </section>
  );
}
