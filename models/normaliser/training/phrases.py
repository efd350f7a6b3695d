"""The phrases that the normaliser learns from, and the noise that is added to them."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from ...corpora.brat import read_cadec
from ...corpora.invented import read_invented
from ...corpora.labelled import Barred, LabelledPost, numbered_lines, read_labelled, tab_rows
from ...corpora.sider import Terms, hpo_synonyms, lexicon_synonyms, read_label_phrases, read_terms
from ...corpora.smm4h import is_for_tuning, read_dev_texts, read_smm4h
from ...corpora.streams import read_unlabelled
from ...labelling import wordless
from ...labelling.notation import CONTRASTS, read_written

EXAMPLES = Path(__file__).parents[1] / "examples"

_BEFORE = (
    "severe|bad|terrible|constant|mild|some|so|really|extreme|horrible|a bit of|my|the worst|major|awful"
    "|slight"
)
_AFTER = "all day|all the time|every day|again|lately|a lot|like crazy|for weeks|so bad|as hell"


@dataclass(frozen=True, slots=True)
class Phrase:
    text: str
    concept: str | None
    """None for a phrase that is no medical concept."""
    share: float = 1.0
    """How often it is drawn in an epoch."""


class Syllabus:
    """SIDER's terms with near twins merged, and every source of phrases for them."""

    def __init__(self, data: Path) -> None:
        self.data = data
        self.terms: Terms = read_terms(data / "sider-4.1")
        self._ids = {name: concept for concept, name in self.terms.names.items()}
        self.twins = {
            self._ids[twin]: self._ids[kept]
            for kept, twins in tab_rows(EXAMPLES / "twins.tsv")[1:]
            for twin in twins.split("|")
        }
        # Later sources overrule earlier ones about a phrase.
        self._synonyms = dict(lexicon_synonyms(data / "adr-lexicon" / "ADR_lexicon.tsv", self.terms))
        self._synonyms |= dict(hpo_synonyms(self.terms)) | self.terms.synonyms

    def vocabulary(self) -> list[Phrase]:
        """Names, synonyms and the project's own phrases: nothing from a corpus of posts."""
        lay = self._paraphrases("paraphrases.tsv")
        overruled = {phrase.lower() for phrase, _ in lay} - {name.lower() for name in self._ids}
        formal = [pair for pair in self._synonyms.items() if pair[0] and pair[0] not in overruled]
        return [
            *self._phrases(formal, 0.7),
            *self._phrases(((name, concept) for name, concept in self._ids.items()), 0.6),
            *self._phrases([*lay, *self._spans(read_invented())], 1.2),
            *(Phrase(line, None) for _, line in numbered_lines(EXAMPLES / "not-concepts.txt")),
        ]

    def corpora(self, extra: Sequence[Path]) -> tuple[list[Phrase], list[LabelledPost]]:
        """Phrases that people wrote, with those for rare terms, and the posts kept apart for calibration."""
        forum = [post for split in ("train", "validation") for post in read_cadec(self.data / "cadec", split)]
        others = [post for path in extra for post in read_labelled(path)]
        coded = wordless.read_real_phrases(self.data)
        real = [*self._spans([*self.real, *others]), *((text, concept) for text, concept in coded if concept)]
        phrases = [
            *self._coded,
            *self._phrases(real, 1.2),
            *self._phrases(self._spans(forum), 0.8),
            *self._phrases([*self._spans(read_written() + read_written(CONTRASTS)), *self.rare], 1.2),
            *self._phrases(read_label_phrases(self.data, self.terms), 0.5),
            *(Phrase(text.lower(), None) for text, concept in coded if not concept),
        ]
        tuning = filter(wordless.is_for_tuning, wordless.read_real(self.data, "train"))
        return phrases, [*filter(is_for_tuning, self._tweets), *tuning]

    @cached_property
    def real(self) -> list[LabelledPost]:
        first = [post for post in wordless.read_real(self.data, "train") if not wordless.is_for_tuning(post)]
        return first + wordless.read_real(self.data, "later") + wordless.read_real(self.data, "short")

    @cached_property
    def rare(self) -> list[tuple[str, str]]:
        """Lay words and abbreviations for grave and rare terms."""
        return self._paraphrases("rare.tsv")

    def _paraphrases(self, file: str) -> list[tuple[str, str]]:
        rows = tab_rows(EXAMPLES / file)[1:]
        return [(phrase, self._ids[name]) for name, phrases in rows for phrase in phrases.split("|")]

    def deferring(self, phrases: Sequence[Phrase]) -> list[Phrase]:
        """The same phrases. One that SMM4H's coders coded otherwise is never drawn: they set the custom."""
        pairs = {(phrase.text, phrase.concept) for phrase in self._coded}
        texts = {text for text, _ in pairs}
        return [
            replace(p, share=0.0) if p.text in texts and (p.text, p.concept) not in pairs else p
            for p in phrases
        ]

    @cached_property
    def _tweets(self) -> list[LabelledPost]:
        return read_smm4h(self.data / "smm4h" / "train")

    @cached_property
    def _coded(self) -> list[Phrase]:
        return self._phrases(self._spans(post for post in self._tweets if not is_for_tuning(post)), 4.0)

    def fragments(self, count: int, rng: random.Random) -> list[str]:
        """Runs of a few words from unlabelled posts, on which the CNN imitates its teacher."""
        barred = Barred(read_dev_texts(self.data))
        posts = [text.lower() for text in read_unlabelled(self.data) if text not in barred]
        clauses = [
            clause.split() for text in posts for clause in re.findall(r"(?:\b[a-z']+ )+[a-z']+\b", text)
        ]
        fragments = set()
        for words in rng.choices(clauses, k=count) if clauses else []:
            start = rng.randrange(len(words))
            fragments.add(" ".join(words[start : start + rng.randint(1, 5)]))
        return sorted(fragments)

    def answered(self, concept: str) -> str:
        return self.twins.get(concept, concept)

    def _spans(self, posts: Iterable[LabelledPost]) -> Iterator[tuple[str, str]]:
        for post in posts:
            for gold in post.reactions:
                named = self._synonyms.get((gold.concept or "").lower())
                concept = self._commonest(gold.acceptable) if gold.acceptable else named
                if concept in self.terms.names:
                    yield " ".join(post.text[start:end] for start, end in gold.ranges), concept

    def _commonest(self, acceptable: list[str]) -> str:
        return max(acceptable, key=lambda concept: self.terms.uses[concept])

    def _phrases(self, pairs: Iterable[tuple[str, str]], share: float) -> list[Phrase]:
        return weighted(((text, self.answered(concept)) for text, concept in pairs), share)


def weighted(pairs: Iterable[tuple[str, str]], share: float) -> list[Phrase]:
    """Each distinct pair once. A repeated one is drawn more often, but not in proportion."""
    counts = Counter((text.lower().strip(), concept) for text, concept in pairs)
    return [Phrase(text, concept, share * count**0.5) for (text, concept), count in counts.items()]


def roughen(text: str, rng: random.Random) -> str:
    """Sometimes add a typo, or the kind of word that a tagger leaves at the edge of a span."""
    roll = rng.random()
    if roll < 0.1 and len(text) > 5:
        at = rng.randrange(1, len(text) - 1)
        slips = ("", text[at] * 2, rng.choice("aeiou"))
        return text[:at] + rng.choice(slips) + text[at + 1 :]
    if roll < 0.2:
        return f"{rng.choice(_BEFORE.split('|'))} {text}"
    if roll < 0.24:
        return f"{text} {rng.choice(_AFTER.split('|'))}"
    return text.replace("'", "") if roll < 0.5 else text
