"""Seeded visits to a shop, in which people browse, get stuck, pay, and meet errors."""

import json
import random
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from samples import SECRET
from server import Server, new_id
from visit import Error, Visit

SEED = 7
RELEASES = ["4.1", "4.2"]
USER_AGENTS = [
    "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36",
    "Mozilla/5.0 (X11; Linux x86_64; rv:142.0) Gecko/20100101 Firefox/142.0",
]
COVERAGES = [
    {"console": "complete", "replay": "partial", "network": "partial"},
    {"console": "complete", "replay": "unavailable", "network": "partial"},
    {"console": "partial", "replay": "partial", "network": "partial", "debugger": "partial"},
    {"console": "complete", "replay": "partial", "network": "partial"},
    {"replay": "partial"},
]


@dataclass(frozen=True)
class Shop:
    project_id: str
    analyst_key: str
    visits: list[Visit]


def store_shop(server: Server) -> Shop:
    project_id, visits = server.create_project(), generate(SEED)
    for visit in visits:
        server.upload(project_id, visit.finish(), tags=visit.tags, subjectId=visit.subject_id)
    for visit in visits:
        server.wait_until_indexed(visit.id)
    return Shop(project_id, server.call("keys.create", role="analyst", projectIds=[project_id])["key"], visits)


def generate(seed: int) -> list[Visit]:
    """Each journey three times, oldest first. The first visit is ten days old, and the others are of yesterday."""
    chance, visits = random.Random(seed), []
    yesterday = datetime.now(UTC).replace(minute=0, second=0, microsecond=0) - timedelta(days=1)
    for number, journey in enumerate(JOURNEYS * 3):
        visit = Visit(
            chance,
            id=new_id(),
            started_at=yesterday + (timedelta(seconds=97 * number) if number else timedelta(days=-9)),
            user_agent=chance.choice(USER_AGENTS),
            subject_id=f"customer-{number % 4}",
            tags={"release": chance.choice(RELEASES), "plan": chance.choice(["free", "plus"])},
            coverage=COVERAGES[number % len(COVERAGES)],
        )
        journey(visit)
        visits.append(visit)
    return visits


def errors_after_click(visits: list[Visit], has_label: Callable[[str], bool]) -> list[tuple[Visit, Error]]:
    """Within five seconds."""
    return [
        (visit, error)
        for visit in visits
        for error in visit.errors
        if any(has_label(click.label) and 0 <= error.event["atMs"] - click.at_ms <= 5000 for click in visit.clicks)
    ]


def load(visit: Visit, template: str, heading: str) -> None:
    """The page's requests overlap, so their phases interleave."""
    visit.open(template, heading)
    is_slow = visit.tags["release"] == "4.2" and visit.chance.random() < 0.2
    visit.measure_load(slowness=4 if is_slow else 1)
    visit.fetch("GET", "/api/stock/{id}", after_ms=20)
    visit.fetch("GET", "/images/{id}", visit.chance.choice([200] * 12 + [404, None]), after_ms=25, host="cdn.shop.test")
    visit.pause()


def browse(visit: Visit) -> None:
    load(visit, "/", "Seeds and tools")
    for _ in range(visit.chance.randint(1, 3)):
        load(visit, "/products/{id}", "Copper watering can")
        visit.click("Holds five litres", tag="P", times=3, answered=False)
        visit.pause()
    visit.report_inp()


def fill_cart(visit: Visit) -> None:
    browse(visit)
    visit.click("Add to cart")
    visit.fetch("POST", "/api/cart", 201, body=json.dumps({"quantity": visit.chance.randint(1, 5)}))
    visit.pause()
    load(visit, "/cart", "Your cart")


def check_out(visit: Visit) -> None:
    fill_cart(visit)
    visit.fetch("POST", "/api/sign-in", body=json.dumps({"password": SECRET}))
    visit.fetch("GET", "/api/accounts/{id}", after_ms=15, redirected_from="/api/me")
    visit.pause()
    load(visit, "/checkout", "Delivery and payment")
    visit.emit("activity", 0, action="input", tag="INPUT", name="street", inputType="insertText", valueMasked=True)
    visit.emit("console", 5, level="warning", source="debugger", args=["The address form is deprecated"])
    visit.pause()


def buy(visit: Visit) -> None:
    check_out(visit)
    visit.click("Pay now")
    visit.fetch("POST", "/api/payments", 201)
    visit.pause()
    load(visit, "/orders/{id}", "Thank you")


def crash_at_payment(visit: Visit) -> None:
    check_out(visit)
    for label in visit.chance.choices(["Pay now", "Pay with a voucher"], k=2):
        visit.click(label, error=True)
        visit.throw(120, "submitOrder", "TypeError: Cannot read properties of undefined (reading 'total')")
        visit.pause(6000)


def get_declined(visit: Visit) -> None:
    """Its errors are the network's, or come too late to make an error click."""
    check_out(visit)
    visit.click("Pay now")
    visit.fetch("POST", "/api/payments", visit.chance.choice([500, 503]))
    visit.log_error(950, "network", "Failed to load resource: the server responded with an error")
    visit.log_error(1800, "debugger", "Card declined for order {id}")
    visit.log_error(7000, "debugger", "Gave up on order {id}")
    visit.pause(8000)
    visit.emit("activity", 0, action="annotation", annotationId=new_id(), body="It spins for ever", anchor={})


def fight_the_coupon(visit: Visit) -> None:
    fill_cart(visit)
    visit.click("Apply coupon", times=visit.chance.randint(3, 5), answered=False, rage=True)
    visit.pause()
    visit.click("What's included?", times=2, error=True)
    visit.throw(60, "showDetails", f"RangeError: Invalid item {visit.chance.randint(100, 999)}")
    visit.pause()
    visit.leave_unanswered("/api/cart")


def poke_the_picture(visit: Visit) -> None:
    browse(visit)
    visit.click("Product photo", tag="IMG", times=4, answered=False, rage=True)
    visit.pause()
    visit.click("Zoom", answered=False)
    visit.pause()
    visit.log_error(0, "page-error", "Script error.")


def check_out_before_the_cart(visit: Visit) -> None:
    for template in ("/", "/checkout", "/cart", "/orders/{id}"):
        load(visit, template, "From a bookmark")


def begin_at_the_cart_and_go_back(visit: Visit) -> None:
    visit.begin_on("/cart")
    for template in ("/checkout", "/orders/{id}", "/checkout"):
        load(visit, template, "There and back")


JOURNEYS = [
    buy,
    browse,
    crash_at_payment,
    get_declined,
    fight_the_coupon,
    poke_the_picture,
    check_out_before_the_cart,
    begin_at_the_cart_and_go_back,
]
