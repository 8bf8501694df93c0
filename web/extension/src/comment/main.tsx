import { type KeyboardEvent, type ReactNode, type SubmitEvent, useState } from "react";
import { drawStill } from "../review/drawStill";
import { MAX_COMMENT_CHARS } from "../limits";
import { mount } from "../ui/mount";
import { useAction, useLoaded, useObjectUrl, worker } from "../ui/hooks";
import { Failure, Labelled } from "../ui/parts";
import "./comment.css";

async function loadPicture(): Promise<Blob> {
  const { imageUrl, point } = await worker.readComment();
  // eslint-disable-next-line no-restricted-globals -- it decodes a data URL
  return drawStill(await (await fetch(imageUrl)).blob(), [], undefined, point);
}

function CommentEditor(): ReactNode {
  const picture = useLoaded(loadPicture);
  const url = useObjectUrl(picture.value);
  const [body, setBody] = useState("");
  const action = useAction();
  const cancel = (): Promise<void> => action.run(() => worker.cancelComment());
  const save = (event: SubmitEvent): void => {
    event.preventDefault();
    void action.run(() => worker.saveComment(body.trim()));
  };
  const onKeyDown = (event: KeyboardEvent<HTMLFormElement>): void => {
    if (event.key === "Escape" && !event.nativeEvent.isComposing) void cancel();
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey))
      event.currentTarget.querySelector<HTMLElement>("[type=submit]")?.click();
  };
  return (
    <main>
      <form className="comment" onSubmit={save} onKeyDown={onKeyDown}>
        <div className="row">
          <h1 className="grow">Screenshot comment</h1>
          <span className="badge">Capture is paused</span>
        </div>
        {url ? (
          <img className="comment-picture" src={url} alt="The page, with your point" />
        ) : (
          <div className="comment-picture" />
        )}
        <Labelled label="Comment">
          {(props) => (
            <textarea
              {...props}
              autoFocus
              rows={3}
              maxLength={MAX_COMMENT_CHARS}
              value={body}
              onChange={({ target }) => setBody(target.value)}
            />
          )}
        </Labelled>
        <Failure>{action.error ?? picture.error}</Failure>
        <div className="row">
          <p className="hint grow">Shift + right-click opens the page's own menu.</p>
          <button type="button" className="button" onClick={cancel}>
            Cancel
          </button>
          <button type="submit" className="button primary" disabled={!body.trim() || action.isBusy}>
            Save
          </button>
        </div>
      </form>
    </main>
  );
}

mount(<CommentEditor />);
