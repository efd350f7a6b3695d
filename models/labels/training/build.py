"""Building the label reader from TAC 2017, SIDER's names and the Human Phenotype Ontology."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from ...bundle import model_folder
from ...corpora import sider
from ...networks.weights import save_weights
from ...normaliser.concepts import Concepts
from ..features import Context
from ..finder import Tables, name_terms
from ..lexicon import Lexicon, Term
from ..words import Reader
from . import terms as other_terms
from .corpus import Marked, own_examples, read_tac
from .fitting import Bag, fit

_EXAMPLE_TIMES = 12


def train_labels(
    data: Path, output: Path, seed: int = 0, held_out: Callable[[str], bool] = lambda label: False
) -> None:
    """Write `output / "labels"`. `held_out` says which labels, by name, must not be learned from."""
    concepts = Concepts(model_folder("normaliser", output if output.is_dir() else None))
    marked = [section for section in read_tac(data, concepts) if not held_out(section.label)]
    vocabulary = sider.read_terms(data / "sider-4.1")
    priors: dict[str, int] = defaultdict(int)
    for concept, uses in vocabulary.uses.items():
        if concept in concepts.names:
            priors[concepts.answered(concept)] = max(priors[concepts.answered(concept)], uses.bit_length())

    names, synonyms = name_terms(concepts), list(other_terms.synonyms(vocabulary, concepts))
    trusted = [*names, *(term for term in synonyms if term.origin == "synonym")]
    given = _distinct([*trusted, *synonyms, *other_terms.variants(trusted)])
    learned = other_terms.learned(marked)
    terms = _distinct([*given, *learned])
    lexicon = Lexicon(terms)

    examples = own_examples(_fillings(marked, concepts), _EXAMPLE_TIMES, random.Random(seed))
    marked += [example._replace(label=f"example {number % 8}") for number, example in enumerate(examples)]
    reader = Reader(lexicon.stems)
    bags = [bag for section in marked for bag in _bags(section, lexicon, reader, learned, priors)]
    fitted = fit(bags, seed)

    folder = output / "labels"
    save_weights(folder / "weights.safetensors", fitted.arrays, limit=127)
    Tables(fitted.features, sorted(set(terms) - set(names)), dict(sorted(priors.items()))).save(folder)
    card = Path(__file__).with_name("card.md").read_text(encoding="utf-8")
    labels = len({section.label for section in marked if section.phrases})
    (folder / "CARD.md").write_text(card.format(labels=labels, terms=len(terms)), encoding="utf-8")


def _fillings(marked: list[Marked], concepts: Concepts) -> list[tuple[str, str]]:
    """Names for our sentences: any concept's, and more often those that labels use."""
    text = " ".join(section.passage.text for section in marked).lower()
    names = {name: concept for concept, name in concepts.names.items()} | concepts.synonyms
    return [
        (name, concepts.answered(concept))
        for name, concept in sorted(names.items())
        for _ in range(1 + min(text.count(name.lower()), 10))
    ]


def _distinct(terms: list[Term]) -> list[Term]:
    first: dict[tuple[frozenset[str], str], Term] = {}
    for term in terms:
        first.setdefault((frozenset(term.stems), term.concept_id), term)
    return [term for term in first.values() if term.stems]


def _bags(
    section: Marked, lexicon: Lexicon, reader: Reader, learned: dict[Term, set[str]], priors: dict[str, int]
) -> Iterator[Bag]:
    tokens = reader.tokens(reader.mend(section.passage.text))
    # A new label will not have lent the lexicon its phrases, so this one must do without its own.
    mentions = [one for one in lexicon.mentions(tokens) if learned.get(one.term) != {section.label}]
    context = Context(section.passage.section, tokens, mentions, priors)
    by_concept = defaultdict(list)
    for mention in mentions:
        if not context.rule(mention) and mention.concept not in section.unsure:
            by_concept[mention.concept].append(context.features(mention))
    for concept, described in by_concept.items():
        yield Bag(section.label, described, concept in section.listed)
