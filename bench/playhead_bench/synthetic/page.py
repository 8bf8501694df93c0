"""A made-up page, as rrweb records it."""

from itertools import count
from random import Random

from playhead_bench import Json

from .vocabulary import Vocabulary

DOCUMENT, ELEMENT, TEXT = 0, 2, 3
MUTATION, MOUSE_MOVE, SCROLL = 0, 1, 3


class Page:
    def __init__(self, random: Random, text: Vocabulary, origin: str) -> None:
        self._random, self._text, self._origin = random, text, origin
        self._classes = [text.name() for _ in range(random.randint(60, 400))]
        self._ids = count(1)
        self._card_ids: list[int] = []
        self._price_ids: list[int] = []

    def snapshot(self) -> Json:
        # Most pages are modest, and a few are very large.
        cards = min(int(self._random.lognormvariate(4.8, 1.0)) + 5, 4000)
        head = self._element("head", {}, self._element("style", {"_cssText": self._stylesheet()}))
        account = self._element("header", {}, self._text_node(f"Signed in as {self._text.email()}"))
        body = self._element("body", {}, account, self._element("main", {}, *(self._card() for _ in range(cards))))
        document = {"type": DOCUMENT, "childNodes": [self._element("html", {"lang": "en"}, head, body)]}
        return {"node": {**document, "id": next(self._ids)}, "initialOffset": {"left": 0, "top": 0}}

    def mutation(self) -> Json:
        pick, some = self._random.choice, self._random.randint
        texts = [{"id": pick(self._price_ids), "value": self._price()} for _ in range(some(0, 3))]
        attributes = [{"id": pick(self._card_ids), "attributes": self._styled()} for _ in range(some(1, 3))]
        adds = [{"parentId": pick(self._card_ids), "nextId": None, "node": self._card()} for _ in range(some(0, 1))]
        return {"source": MUTATION, "texts": texts, "attributes": attributes, "removes": [], "adds": adds}

    def movement(self) -> Json:
        some, target = self._random.randint, self._random.choice(self._card_ids)
        if self._random.random() < 0.3:
            return {"source": SCROLL, "id": target, "x": 0, "y": some(0, 9000)}
        offsets = sorted(-some(0, 500) for _ in range(some(1, 8)))
        positions = [{"x": some(0, 1439), "y": some(0, 899), "id": target, "timeOffset": ms} for ms in offsets]
        return {"source": MOUSE_MOVE, "positions": positions}

    def _card(self) -> Json:
        text = self._text
        link = {"href": f"{self._origin}/items/{text.name()}-{text.hex(6)}", **self._styled()}
        image = {"src": f"{self._origin}/media/{text.hex(16)}.webp", "alt": text.words(1, 4), "loading": "lazy"}
        price = self._text_node(self._price())
        card = self._element(
            "article",
            {**self._styled(), "data-item": text.hex(8)},
            self._element("img", image),
            self._element("h3", self._styled(), self._element("a", link, self._text_node(text.words(2, 6)))),
            self._element("p", self._styled(), self._text_node(text.words(5, 50))),
            self._element("span", self._styled(), price),
        )
        self._card_ids.append(card["id"])
        self._price_ids.append(price["id"])
        return card

    def _stylesheet(self) -> str:
        some, color = self._random.randint, self._text.hex
        return "".join(
            f".{name} {{ margin: {some(0, 32)}px {some(0, 32)}px; color: #{color(6)}; font-size: {some(10, 28)}px; }}"
            for name in self._classes
        )

    def _price(self) -> str:
        return f"${self._random.uniform(1, 900):.2f}"

    def _styled(self) -> Json:
        return {"class": " ".join(self._random.choices(self._classes, k=self._random.randint(1, 3)))}

    def _element(self, tag: str, attributes: Json, *children: Json) -> Json:
        node_id = next(self._ids)
        return {"type": ELEMENT, "tagName": tag, "attributes": attributes, "childNodes": children, "id": node_id}

    def _text_node(self, content: str) -> Json:
        return {"type": TEXT, "textContent": content, "id": next(self._ids)}
