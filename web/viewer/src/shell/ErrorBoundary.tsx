import { Component, type ReactNode } from "react";
import { Failure } from "../ui";

interface Props {
  /** A change of it gives the children another try. */
  resetKey: string;
  children: ReactNode;
}

interface State {
  resetKey?: string;
  failure?: { error: unknown };
}

export class ErrorBoundary extends Component<Props, State> {
  override state: State = {};

  static getDerivedStateFromError(error: unknown): State {
    return { failure: { error } };
  }

  static getDerivedStateFromProps({ resetKey }: Props, state: State): State | null {
    return resetKey === state.resetKey ? null : { resetKey, failure: undefined };
  }

  override render(): ReactNode {
    const { failure } = this.state;
    return failure ? <PageFailure error={failure.error} /> : this.props.children;
  }
}

export function PageFailure({ error }: { error: unknown }): ReactNode {
  return (
    <div className="page">
      <h1>This page cannot be shown</h1>
      <Failure error={error} />
      <div className="row">
        <button type="button" className="button" onClick={() => location.reload()}>
          Reload
        </button>
      </div>
    </div>
  );
}
