import pytest

from sidestream.services.listings.posts import read_post
from sidestream.services.review import decisions
from sidestream.services.review.changes import Assessment, Decision, Undo
from sidestream.services.vocabulary.names import Names


class Desk:
    """A reviewer at work on a store."""

    def __init__(self, store):
        self.store = store
        self.names = Names(store)

    def post(self, post_id="1"):
        with self.store.read() as connection:
            return read_post(connection, self.store.keys.platform_post("bluesky", str(post_id)))

    def decide(self, words, post_id="1", *, seen=None, reviewer="kim", **changes):
        post = seen or self.post(post_id)
        start = post.text.index(words)
        decision = Decision(version=post.version, start=start, end=start + len(words), **changes)
        return decisions.decide(self.store, self.names, post.key, decision, reviewer)

    def assess(self, post_id="1", **changes):
        post = self.post(post_id)
        return decisions.assess(self.store, post.key, Assessment(version=post.version, **changes), "kim")

    def undo(self, post_id="1", *, reviewer="kim", **span):
        post = self.post(post_id)
        return decisions.undo(self.store, post.key, Undo(version=post.version, **span), reviewer)


@pytest.fixture
def desk(store):
    return Desk(store)
