"""A modest page that keeps its size while it changes, so that a tab can stay on it for long."""

from collections.abc import Iterator
from random import Random

from playhead_bench import Json
from playhead_bench.synthetic.page import DOCUMENT, MUTATION, Page
from playhead_bench.synthetic.vocabulary import Vocabulary

from . import ORIGIN

CARDS = 40
REPLACING_SHARE = 0.25


class Listing(Page):
    def __init__(self, random: Random, text: Vocabulary, greeting: str) -> None:
        super().__init__(random, text, ORIGIN)
        self._greeting = greeting
        self._list_id = 0

    def snapshot(self) -> Json:
        head = self._element("head", {}, self._element("style", {"_cssText": self._stylesheet()}))
        cards = self._element("main", {}, *(self._card() for _ in range(CARDS)))
        self._list_id = cards["id"]
        body = self._element("body", {}, self._element("header", {}, self._text_node(self._greeting)), cards)
        document = {"type": DOCUMENT, "childNodes": [self._element("html", {"lang": "en"}, head, body)]}
        return {"node": {**document, "id": next(self._ids)}, "initialOffset": {"left": 0, "top": 0}}

    def mutation(self) -> Json:
        pick, some = self._random.choice, self._random.randint
        removes, adds = [], list[Json]()
        if self._random.random() < REPLACING_SHARE:
            removes.append({"parentId": self._list_id, "id": self._card_ids.pop(0)})
            del self._price_ids[0]
            adds += _additions(self._list_id, self._card())
        texts = [{"id": pick(self._price_ids), "value": self._price()} for _ in range(some(0, 3))]
        attributes = [{"id": pick(self._card_ids), "attributes": self._styled()} for _ in range(some(1, 3))]
        return {"source": MUTATION, "texts": texts, "attributes": attributes, "removes": removes, "adds": adds}


def _additions(parent_id: int, node: Json) -> Iterator[Json]:
    """rrweb adds each node by itself, without its children."""
    yield {"parentId": parent_id, "nextId": None, "node": {**node, "childNodes": []} if "childNodes" in node else node}
    for child in node.get("childNodes", ()):
        yield from _additions(node["id"], child)
