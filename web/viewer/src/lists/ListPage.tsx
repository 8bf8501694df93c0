import "./ListPage.css";
import type { Project } from "@playhead/client";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { FORMATS } from "../import/formats";
import { ImportButton } from "../import/ImportButton";
import { ImportList } from "../import/ImportList";
import { useCanImport } from "../import/ImportsProvider";
import { Empty, useTitle } from "../ui";
import { useParameters } from "../ui/address";

export const PAGE_SIZE = 50;

export function ListPage(props: { title: string; project: Project; children: ReactNode }): ReactNode {
  useTitle(props.title);
  const canImport = useCanImport();
  return (
    <>
      <div className="row spread">
        <h1>{props.title}</h1>
        {canImport && <ImportButton project={props.project} />}
      </div>
      <ImportList />
      {props.children}
    </>
  );
}

export function NothingListed({ things, isFiltered }: { things: string; isFiltered: boolean }): ReactNode {
  const canImport = useCanImport();
  const isLaterPage = useParameters().has("after");
  if (isLaterPage) return <Empty title={`No more ${things}`} />;
  if (isFiltered) return <Empty title={`No ${things} match`}>Try other words, or clear the filters.</Empty>;
  return (
    <Empty title={`No ${things} in this project yet`}>
      {canImport ? (
        <>
          Drop {FORMATS} on this page, or run <code>playhead import FILE</code>.
        </>
      ) : (
        "They appear here once someone uploads or imports a recording."
      )}
    </Empty>
  );
}

/** The first cell of a row: a link, and a line about it. */
export function Headline({ href, title, children }: { href: string; title: string; children: ReactNode }): ReactNode {
  return (
    <div className="list-headline">
      <Link href={href} title={title}>
        {title}
      </Link>
      <div className="muted">{children}</div>
    </div>
  );
}
