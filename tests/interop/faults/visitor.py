"""A client that sends sessions of two tabs, badly: twice, out of order, with gaps, and after their erasure."""

import json
import time
from dataclasses import dataclass

import samples
from samples import Json
from segments import segment

from .workload import ECHO, MARKER, SECRET, SEGMENT, TO_RETRY, Client, SentSegment, Visit, cached_snapshot

TABS = ("left", "right")
SEGMENTS_PER_TAB = 4
# One tab shows the password where nothing marks it as one. Only the other tab's request reveals what it is.
ECHOING, REVEALING, IDENTIFYING = ("left", 0), ("right", 2), ("left", 2)
ERASED_SHARE = 1 / 3


@dataclass
class Visitor:
    client: Client

    def visit(self) -> None:
        random, visit = self.client.random, self._begin()
        in_order = [(tab, index) for index in range(SEGMENTS_PER_TAB) for tab in TABS]
        order = sorted(in_order, key=lambda place: place[1] + random.uniform(0, 1.6))
        erased_after = random.choice(order[2:]) if random.random() < ERASED_SHARE else None
        for place in order:
            time.sleep(random.uniform(0, 0.3))
            self._deliver(visit, *place)
            if place == erased_after:
                self._erase(visit)
            elif not visit.erasure_id and random.random() < 0.2:
                self.client.send("sessions.flush", self._name(visit))
        # Either way the assembler is left with no open tab, which would hold its offset back for a minute.
        if visit.erasure_id:
            for tab in TABS:
                self._deliver(visit, tab, SEGMENTS_PER_TAB)
        else:
            self._flush(visit)

    def probe(self) -> None:
        """One segment, which is readable once this returns."""
        visit = self._begin()
        self._deliver(visit, TABS[1], 0)
        self._flush(visit)

    def _flush(self, visit: Visit) -> None:
        self.client.insist("sessions.flush", **self._name(visit))

    def _begin(self) -> Visit:
        word = self.client.word
        # A subject's id must be stored nowhere, just as a secret.
        visit = Visit(word("visit-"), word(ECHO), word(SECRET))
        self.client.history.visits.append(visit)
        return visit

    def _deliver(self, visit: Visit, tab: str, index: int) -> None:
        client, sent = self.client, SentSegment(tab, index, self.client.word(MARKER))
        fields = self._content(visit, sent)
        visit.segments.append(sent)
        status, answer = client.send(SEGMENT, fields)
        # Some are given up, and may or may not be a gap.
        if status in TO_RETRY and index % 2 == 1 and client.random.random() < 0.3:
            return
        if status != 200 or client.random.random() < 0.2:
            answer = client.insist(SEGMENT, **fields)
        sent.is_acknowledged = answer["isStored"]
        visit.is_identified |= (tab, index) == IDENTIFYING
        if not answer["isStored"] and not visit.erasure_id:
            client.history.violations.append(f"{visit.id} was said to be erased, and is not")

    def _content(self, visit: Visit, sent: SentSegment) -> Json:
        place, steps = (sent.tab, sent.index), [samples.console(sent.marker)]
        if sent.index == 0:
            # The larger one takes several frames.
            steps.append(cached_snapshot((1536 if self.client.random.random() < 0.02 else 4) * samples.KIB))
        if place == ECHOING:
            steps.append(samples.console(f"Typed {visit.password} there"))
        if place == REVEALING:
            body = json.dumps({"password": visit.password})
            steps.append(samples.network("request", "9.1", samples.PAGE, method="POST", requestBody=body))
        fields = {"subjectId": visit.subject_id} if place == IDENTIFYING else {}
        return segment(visit.id, sent.tab, sent.index, steps, final=sent.index >= SEGMENTS_PER_TAB - 1, **fields)

    def _erase(self, visit: Visit) -> None:
        if visit.is_identified and self.client.random.random() < 0.5:
            erasure = self.client.insist(
                "subjects.delete", projectId=self.client.project_id, subjectId=visit.subject_id
            )
        else:
            # The session exists for sure only once a segment of it is acknowledged.
            if not any(sent.is_acknowledged for sent in visit.segments):
                return
            erasure = self.client.insist("sessions.delete", **self._name(visit))
        visit.erasure_id = erasure["id"]

    def _name(self, visit: Visit) -> Json:
        return {"projectId": self.client.project_id, "sessionId": visit.id}
