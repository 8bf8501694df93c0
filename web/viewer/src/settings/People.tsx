import type { Erasure, Project } from "@playhead/client";
import { useMutation } from "@tanstack/react-query";
import { Trash2 } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { downloadSubject, refresh, useCan, useOperation } from "../api";
import { Empty, Failure, Receipt, SaveButton, saveFile } from "../ui";
import { EraseDialog } from "../ui/EraseDialog";
import { Field } from "../ui/Field";
import { FilterForm } from "../ui/FilterForm";
import { Loaded } from "../ui/Loaded";
import { useFilters } from "../ui/useFilters";
import { useForgetting } from "../ui/useForgetting";
import { AuditTrail } from "./AuditTrail";
import { Belongings, hasAny } from "./Belongings";
import { Heading } from "./Heading";

interface Subject {
  projectId: string;
  subjectId: string;
}

export function People({ project }: { project: Project }): ReactNode {
  const filters = useFilters(["subject"]);
  const { subject } = filters.applied;
  return (
    <>
      <Heading of="people" about="Find, export or erase everything that this project has of one person." />
      <FilterForm filters={filters}>
        <Field label="Subject ID">
          <input required size={40} spellCheck={false} {...filters.text("subject")} />
        </Field>
      </FilterForm>
      {subject ? (
        <Person key={subject} subject={{ projectId: project.id, subjectId: subject }} />
      ) : (
        <p className="muted">
          Enter the <code>subjectId</code> that was sent with their uploads. It is not kept in the address or in this
          browser.
        </p>
      )}
    </>
  );
}

function Person({ subject }: { subject: Subject }): ReactNode {
  const can = useCan();
  const found = useOperation("subjects.get", subject, { gcTime: 0 });
  const [erasure, setErasure] = useState<Erasure>();
  function finish(erasure: Erasure): void {
    setErasure(erasure);
    void refresh("subjects.get", "audit.list");
  }
  return (
    <>
      {erasure ? (
        <Outcome erasure={erasure} />
      ) : (
        <Loaded query={found}>
          {({ holds, ...covered }) => (
            <>
              {holds.map(({ id, reason }) => (
                <p key={id} className="notice warning">
                  A legal hold keeps this from being erased: {reason}
                </p>
              ))}
              {hasAny(covered) ? (
                <Belongings covered={covered}>
                  <Actions subject={subject} onErased={finish} />
                </Belongings>
              ) : (
                <Empty title="This project has nothing under that ID">
                  Check that it is spelled as it was at upload, and look in your other projects.
                </Empty>
              )}
            </>
          )}
        </Loaded>
      )}
      {can("audit.list") && (
        <>
          <h3>Their audit trail</h3>
          <AuditTrail conditions={{ ...subject }} lack="No entries" />
        </>
      )}
    </>
  );
}

function Actions({ subject, onErased }: { subject: Subject; onErased: (erasure: Erasure) => void }): ReactNode {
  const mayErase = useCan()("subjects.delete");
  const [isErasing, setErasing] = useState(false);
  const bundle = useMutation({
    mutationFn: async () => {
      const file = await downloadSubject(subject);
      saveFile(file.name, file);
    },
    onSuccess: () => refresh("audit.list"),
  });
  function close(): void {
    setErasing(false);
    // A dry run that meets a hold goes on the trail.
    void refresh("subjects.get", "audit.list");
  }
  return (
    <>
      <div className="row">
        <SaveButton saving={bundle}>{bundle.isPending ? "Preparing the bundle…" : "Download signed bundle"}</SaveButton>
        {mayErase && (
          <button type="button" className="button danger" onClick={() => setErasing(true)}>
            <Trash2 />
            Erase this person…
          </button>
        )}
      </div>
      <Failure error={bundle.error} />
      <p className="muted">
        The bundle lacks media that is still withheld, so approve that first. It has the reviewers' notes and all the
        text of a shared thread: read those before you hand it on.
      </p>
      {isErasing && (
        <EraseDialog
          title="Erase this person for good"
          operation="subjects.delete"
          input={subject}
          onErased={onErased}
          onClose={close}
        >
          <p>
            Everything under the ID <strong>{subject.subjectId}</strong> goes from this project. This cannot be undone.
          </p>
        </EraseDialog>
      )}
    </>
  );
}

function Outcome({ erasure }: { erasure: Erasure }): ReactNode {
  useForgetting();
  // The button that had the focus is gone.
  const card = useRef<HTMLElement>(null);
  useEffect(() => card.current?.focus(), []);
  return (
    <section ref={card} tabIndex={-1} className="settings-card card" aria-label="Erasure">
      <Receipt erasure={erasure} />
    </section>
  );
}
