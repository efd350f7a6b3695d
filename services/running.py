"""Wires the embedded runner to the store, for `replay`, `run` and `demo`."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from ..config import UserError
from ..streams.drug_filter import DrugFilter
from ..streams.events import Event
from ..streams.intake import Intake
from ..streams.messages import Totals
from ..streams.pipeline import StageLoader
from ..streams.runner import Hook, Runner, stop_on_signals
from .store import Store, StoreSink


class EmbeddedRun:
    """One stream into the database. A live source resumes from `sink.cursor(name)` and may watch `stop`."""

    def __init__(
        self,
        store: Store,
        command: str,
        dataset: str = "",
        *,
        hooks: Sequence[Hook] = (),
        stages: StageLoader | None = None,
    ) -> None:
        intake = Intake(
            DrugFilter(store.settings.watchlist, models=store.settings.models), store.keys, dataset
        )
        self.sink = StoreSink(store, command, dataset)
        self._runner = Runner(store.settings, intake, self.sink, stages=stages, hooks=hooks)
        self.stop = store.stop = self._runner.stop
        self.totals = self._runner.totals

    def __call__(self, events: Iterable[Event], *, live: bool = False) -> Totals:
        """Block until the events end, or until Ctrl-C or SIGTERM, which set `stop` and lose nothing."""
        try:
            with stop_on_signals(self.stop):
                self._runner.run(events, live=live)
        except BaseException:
            with suppress(UserError):  # the database may be what failed
                self.sink.finish("failed")
            raise
        self.sink.finish("interrupted" if self.stop.is_set() else "finished")
        return self.totals
