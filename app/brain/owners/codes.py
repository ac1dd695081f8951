"""Issues and redeems the one-time codes that let a further chat in. Only digests are kept."""

import hashlib
import secrets
from collections.abc import Callable

from pydantic import BaseModel

from brain.store import Store
from brain.store.facts import Fact
from brain.store.origin import Address

PAIRING_MINUTES, INVITATION_HOURS = 30, 24


class Offer(BaseModel, frozen=True, defer_build=True):
    """What a code stands for. With neither a name nor an account, it pairs a new bot."""

    until: float
    name: str | None = None  # Of the person who is invited; empty, for their own choice.
    same_as: Address | None = None


_OFFERS = Fact[dict[str, Offer]]("codes", {})  # By the code's digest.


def issue(
    store: Store, seconds: float, name: str | None = None, same_as: Address | None = None
) -> str:
    """Return a new code. It replaces an earlier one for the same thing."""
    code, now = secrets.token_urlsafe(24), store.clock.now()
    with store.transaction():
        offers = {
            key: offer
            for key, offer in _OFFERS.get(store).items()
            if offer.until > now and (offer.name, offer.same_as) != (name, same_as)
        }
        offers[digest(code)] = Offer(until=now + seconds, name=name, same_as=same_as)
        _OFFERS.set(store, offers)
    return code


def redeem(store: Store, code: str, accept: Callable[[Offer], bool]) -> None:
    """Use a code up, if it holds and `accept` has a use for it."""
    with store.transaction():
        offers = _OFFERS.get(store)
        offer = offers.pop(digest(code), None)
        if offer and store.clock.now() <= offer.until and accept(offer):
            _OFFERS.set(store, offers)


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
