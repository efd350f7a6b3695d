"""The label reader: terms propose mentions, rules and a small network judge them."""

import lzma
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self, get_args

import msgspec
import numpy as np

from ...config import UserError
from ...config.files import write_whole
from ..bundle import model_folder
from ..networks.weights import load_weights, sigmoid
from ..normaliser.concepts import Concepts
from .features import Context
from .lexicon import Lexicon, Mention, Term
from .quotes import quote
from .records import Effect, Passage, Section
from .words import Reader, term_stems

LEAST_CHANCE = 0.45
_SURE = 0.95
_MENTIONS_AT_ONCE = 32


class Tables(msgspec.Struct):
    """All of the model but its weights."""

    features: list[str]
    terms: list[Term]
    """Those besides the concepts' own names."""
    priors: dict[str, int]

    def save(self, folder: Path) -> None:
        write_whole(folder / "tables.json.xz", lzma.compress(msgspec.json.encode(self)))

    @classmethod
    def load(cls, folder: Path) -> Self:
        path = folder / "tables.json.xz"
        try:
            return msgspec.json.decode(lzma.decompress(path.read_bytes()), type=cls)
        except (OSError, lzma.LZMAError, msgspec.DecodeError) as error:
            raise UserError(f"cannot load {path} ({error}); rebuild it with `sidestream train`") from None


class Judged(NamedTuple):
    chance: float
    concept_id: str
    quote: str


def name_terms(concepts: Concepts) -> list[Term]:
    """The concepts' names, their current names, and the team's own phrases."""
    names = [*((name, concept) for concept, name in concepts.names.items()), *concepts.added.items()]
    return [
        *(Term(term_stems(name), concepts.answered(concept), "name") for name, concept in names),
        *(
            Term(term_stems(name), concepts.answered(one), "synonym")
            for name, one in concepts.synonyms.items()
        ),
    ]


class EffectFinder:
    """Finds the side effects in a label's sections. `models` is a folder of retrained models.

    >>> finder = EffectFinder(Concepts(model_folder("normaliser")))
    >>> text = "Nausea was common in patients with asthma. No cases of pancreatitis were seen."
    >>> [effect.concept for effect in finder.find([Passage("adverse_reactions", text)])]
    ['Nausea']
    """

    def __init__(self, concepts: Concepts, models: Path | None = None) -> None:
        folder = model_folder("labels", models)
        tables, weights = Tables.load(folder), load_weights(folder / "weights.safetensors")
        self._names, self._priors = concepts.names, tables.priors
        known = (term for term in tables.terms if term.concept_id in concepts.names)
        answered = (Term(stems, concepts.answered(concept), origin) for stems, concept, origin in known)
        self._lexicon = Lexicon([*name_terms(concepts), *answered])
        self._reader = Reader(self._lexicon.stems)
        self._numbers = {feature: number for number, feature in enumerate(tables.features)}
        self._table, self._output = weights.floats("table"), weights.floats("output")
        # In a bulk file, each packager of a generic drug repeats the same sections.
        self._judged = lru_cache(maxsize=256)(lambda passage: list(self.judge(passage)))

    def find(self, passages: Iterable[Passage]) -> list[Effect]:
        """Each concept once, by name, with the quote that shows it best."""
        best: dict[str, Judged] = {}
        sections: dict[str, set[Section]] = {}
        for passage in passages:
            for judged in self._judged(passage):
                best[judged.concept_id] = max(judged, best.get(judged.concept_id, judged))
                sections.setdefault(judged.concept_id, set()).add(passage.section)
        effects = [
            Effect(key, self._names[key], one.quote, [s for s in get_args(Section) if s in sections[key]])
            for key, one in best.items()
        ]
        return sorted(effects, key=lambda effect: effect.concept)

    def judge(self, passage: Passage, least: float = LEAST_CHANCE) -> Iterator[Judged]:
        """Each concept's best mention, if it has at least this chance of being a listed effect."""
        text = self._reader.mend(passage.text)
        tokens = self._reader.tokens(text)
        mentions = list(self._lexicon.mentions(tokens))
        context = Context(passage.section, tokens, mentions, self._priors)
        allowed = [mention for mention in mentions if not context.rule(mention)]
        chances: dict[str, float] = defaultdict(float)
        best: dict[str, Mention] = {}
        for start in range(0, len(allowed), _MENTIONS_AT_ONCE):
            # Labels repeat themselves, and describing a mention is most of the work.
            batch = [
                one for one in allowed[start : start + _MENTIONS_AT_ONCE] if chances[one.concept] < _SURE
            ]
            for mention, chance in zip(batch, self._chances(map(context.features, batch)), strict=True):
                if chance > max(least, chances[mention.concept]):
                    chances[mention.concept], best[mention.concept] = chance, mention
        for concept, mention in best.items():
            yield Judged(chances[concept], concept, quote(text, tokens, mention, context.sentence(mention)))

    def _chances(self, described: Iterable[set[str]]) -> list[float]:
        numbers = self._numbers
        rows = [sorted(map(numbers.__getitem__, numbers.keys() & features)) for features in described]
        if not rows:
            return []
        offsets = np.cumsum([0, *map(len, rows[:-1])])
        hidden = np.add.reduceat(self._table[np.concatenate(rows)], offsets)
        chances: list[float] = sigmoid(np.maximum(hidden, 0) @ self._output).tolist()
        return chances
