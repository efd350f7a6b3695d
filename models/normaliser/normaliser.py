"""Coding phrases to concepts."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import msgspec
import numpy as np

from ..bundle import BUNDLED, model_folder, version_of
from ..networks.devices import choose_device
from ..networks.pieces import load_pieces
from ..networks.weights import Floats, load_description, load_weights, sigmoid
from ..records import Candidate
from .concepts import Concepts
from .engines import Engine, Nearest, OnnxEngine, TorchEngine
from .phrases import PhraseEncoder, plain_words

if TYPE_CHECKING:
    from ...config import Settings

CANDIDATES = 5
# Two phrases lie closer together than a phrase and a learned concept do, so a team's phrase
# competes with this much taken off its cosine.
_ADDED_HANDICAP = 0.12
# It abstains sooner than invent one of these.
_GRAVEST = ("Death", "Sudden death", "Completed suicide", "Suicide attempt", "Suicidal ideation")
_GRAVEST_CONFIDENCE = 0.6
_MOST_REMEMBERED = 20_000


class Description(msgspec.Struct):
    """The contents of `model.json`."""

    known_words: list[str]
    sharpness: float
    """Cosines times this are calibrated logits."""
    ceiling: float
    """The share of the surest answers that are right."""
    least_confidence: float = 0.2
    context: dict[str, dict[str, float]] | None = None
    """What a post's words and drugs add to each concept's logit. The first layout has none."""


class Coding(NamedTuple):
    candidates: list[Candidate]
    """Best first, and filled even when the normaliser abstains."""
    best: Candidate | None
    """None when the phrase is no medical concept, or no concept is likely."""


class Normaliser:
    """Codes lay phrases to SIDER's preferred terms. A phrase's answer never depends on the others.

    >>> Normaliser(load_settings()).normalise(["can't sleep"])[0].best.concept
    'Insomnia'
    """

    def __init__(self, settings: "Settings") -> None:
        folder = model_folder("normaliser", settings.models)
        self._pieces = load_pieces(model_folder("pieces", settings.models))
        self._description, described = load_description(folder, Description)
        if self._description.context is None:
            bundled, also_described = load_description(BUNDLED / "normaliser", Description)
            self._description.context, described = bundled.context, described + also_described
        self.context = self._description.context or {}
        weights = load_weights(folder / "weights.safetensors")
        self.concepts = Concepts.load(settings)
        self.version = version_of(weights.version.encode(), described)
        device = choose_device(settings.device)
        self.engine: Engine = (
            OnnxEngine(weights, self._pieces, settings.threads)
            if device == "cpu"
            else TorchEngine(weights, self._pieces, device)
        )
        added = self.concepts.added
        added_words = [word for phrase in added for word in plain_words(phrase, self._pieces)]
        self._encode = PhraseEncoder(self._pieces, [*self._description.known_words, *added_words])
        self._added_concepts = list(added.values())
        self._added_vectors = (
            self.engine([np.array(self._encode(phrase)) for phrase in added]).vectors if added else None
        )
        self._exact = {
            name.casefold(): self.concepts.answered(concept) for concept, name in self.concepts.names.items()
        }
        self._exact |= {phrase.casefold(): concept for phrase, concept in added.items()}
        self._gravest = set(map(self.concepts.find, _GRAVEST))
        self._remembered: dict[str, Coding] = {}

    def normalise(self, phrases: Sequence[str]) -> list[Coding]:
        """Codings of the same phrase are one object, which must not be changed."""
        known = self._remembered = self._remembered if len(self._remembered) < _MOST_REMEMBERED else {}
        if new := [phrase for phrase in dict.fromkeys(phrases) if phrase not in known]:
            known |= self._code(new)
        return [known[phrase] for phrase in phrases]

    def sure_of(self, candidates: list[Candidate]) -> Candidate | None:
        """The first candidate, unless it is too unlikely to answer with."""
        best = candidates[0]
        least = (
            _GRAVEST_CONFIDENCE if best.concept_id in self._gravest else self._description.least_confidence
        )
        return best if best.confidence >= least else None

    def _code(self, distinct: list[str]) -> dict[str, Coding]:
        rows = [np.array(self._encode(phrase)) for phrase in distinct]
        nearest = self.engine(rows)
        cosines, concepts = self._with_added(nearest)
        chances = np.exp(self._description.sharpness * (cosines - cosines[:, :1]).astype(np.float64))
        medical = np.where([len(row) > 2 for row in rows], sigmoid(-nearest.no_concept[:, 0]), 0.0)
        chances *= (self._description.ceiling * medical / chances.sum(axis=1))[:, None]
        return {
            phrase: self._coding(phrase, ranked, best)
            for phrase, ranked, best in zip(distinct, concepts, chances[:, :CANDIDATES].tolist(), strict=True)
        }

    def _with_added(self, nearest: Nearest) -> tuple[Floats, list[list[str]]]:
        """The nearest concepts and their cosines, once a team's own phrases have had their say."""
        learned = self.concepts.learned
        concepts = [[learned[number] for number in row] for row in nearest.concepts.astype(int).tolist()]
        if self._added_vectors is None:
            return nearest.cosines, concepts
        for row, vector in enumerate(nearest.vectors):
            scores = dict(zip(concepts[row], nearest.cosines[row].tolist(), strict=True))
            cosines = self._added_vectors @ vector - _ADDED_HANDICAP
            for index in np.flatnonzero(cosines > nearest.cosines[row, -1]):
                concept = self._added_concepts[index]
                scores[concept] = max(scores.get(concept, -1.0), cosines[index])
            concepts[row] = sorted(scores, key=lambda concept: -scores[concept])[: len(concepts[row])]
            nearest.cosines[row] = [scores[concept] for concept in concepts[row]]
        return nearest.cosines, concepts

    def _coding(self, phrase: str, concepts: list[str], chances: list[float]) -> Coding:
        ranked = list(zip(concepts, chances, strict=False))
        if exact := self._exact.get(" ".join(phrase.casefold().split())):
            # A concept's own name is right as often as the surest answers are.
            sure = self._description.ceiling
            ranked = [
                (exact, sure),
                *((other, chance * (1 - sure)) for other, chance in ranked if other != exact),
            ]
        names = self.concepts.names
        candidates = [
            Candidate(concept, names[concept], round(chance, 3)) for concept, chance in ranked[:CANDIDATES]
        ]
        return Coding(candidates, self.sure_of(candidates))
