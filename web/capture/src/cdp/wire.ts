/** Statuses come for requests that are not recorded too, so the oldest are forgotten. */
const MOST_REQUESTS = 2000;

interface Answers {
  statuses: number[];
  /** So many of the statuses are those of earlier hops. */
  redirects: number;
  listener?: (status: number) => void;
}

/**
 * The statuses that arrived on the wire, also those that the browser keeps from the page. Another process tells of
 * them, so one may come before its request or after its failure.
 */
export class WireStatuses {
  private readonly requests = new Map<string, Answers>();

  add(requestId: string, status: number): void {
    const answers = this.answersTo(requestId);
    if (answers.statuses.push(status) > answers.redirects) answers.listener?.(status);
  }

  /** Not for a redirect from the cache, which has no status on the wire. */
  noteRedirect(requestId: string): void {
    this.answersTo(requestId).redirects += 1;
  }

  /** Tells of the last hop's status, now or when it comes. */
  follow(requestId: string, listener: (status: number) => void): void {
    const answers = this.answersTo(requestId);
    answers.listener = listener;
    answers.statuses.slice(answers.redirects).forEach(listener);
  }

  private answersTo(requestId: string): Answers {
    const answers = this.requests.get(requestId) ?? { statuses: [], redirects: 0 };
    this.requests.set(requestId, answers);
    const [oldest = ""] = this.requests.size > MOST_REQUESTS ? this.requests.keys() : [];
    this.requests.delete(oldest);
    return answers;
  }
}
