"""Trains and scores the chunkers on dependency parses: Sequoia's for French, and spaCy's for English."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from ....config.files import read_text
from ..chunker import Chunker, groups_from
from ..languages import Token, language
from ..lexicon import Lexicon
from .corpora import corpus_file, corpus_lines
from .resources import clinical_cases, posts

TEACHER = "en_core_web_sm"
# A word in one of these relations is in its head's group; any other heads a group of its own.
_CLOSE = {
    *("det", "predet", "case", "amod", "nummod", "quantmod", "poss"),  # of a noun
    *("aux", "auxpass", "neg", "prt", "expl"),  # of a verb
    *("compound", "flat", "fixed", "goeswith"),
}
_PARTS = {"NOUN": "NOM", "VERB": "VER"}  # Lexique's names


class Node(NamedTuple):
    start: int
    part: str
    head: int
    relation: str


@dataclass(frozen=True)
class Parsed:
    tokens: list[Token]
    parts: list[str]
    openings: set[int]


def sequoia(data: Path, split: str) -> list[Parsed]:
    blocks = read_text(corpus_file(data, f"difficulty/french-sequoia/fr_sequoia-ud-{split}.conllu"))
    return [_from_conllu(block) for block in blocks.replace("\r", "").split("\n\n") if block.strip()]


def has_teacher() -> bool:
    return find_spec(TEACHER) is not None


def taught_english(data: Path, *, held_out: bool) -> list[Parsed]:
    """Clinical cases, plain summaries and posts, as spaCy parses them. Every tenth is held out."""
    plain = corpus_lines(data, "difficulty/medical-text/cochrane-plain.txt")
    texts = clinical_cases(data, "en")[::4] + plain[::4] + posts(data)[::20]
    texts = [text for index, text in enumerate(texts) if (index % 10 == 0) == held_out]
    parser = import_module(TEACHER).load(exclude=["ner", "lemmatizer"])
    parsed = []
    for text in parser.pipe((" ".join(text.split()) for text in texts), batch_size=16):
        nodes = [Node(word.idx, word.tag_[:3], word.head.i, word.dep_) for word in text]
        for word in text:
            # spaCy hangs a noun on its preposition; Universal Dependencies do the reverse.
            if word.dep_ == "pobj" and word.head.i < word.i:
                nodes[word.head.i] = nodes[word.head.i]._replace(head=word.i, relation="case")
        parsed.append(_align(text.text, nodes, "en"))
    return parsed


def fit_chunker(sentences: list[Parsed], lexicon: Lexicon, seed: int) -> Chunker:
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.svm import LinearSVC

    chunker = Chunker(lexicon, _usual_parts(sentences, lexicon), {})
    choices = [
        (cues, index in one.openings) for one in sentences for index, cues in chunker.choices(one.tokens)
    ]
    vectoriser = CountVectorizer(analyzer=list, min_df=2)
    matrix = vectoriser.fit_transform(cues for cues, _ in choices)
    model = LinearSVC(C=0.05, fit_intercept=False, dual=True, max_iter=5000, random_state=seed)
    model.fit(matrix, [opens for _, opens in choices])
    weights = zip(vectoriser.get_feature_names_out(), (model.coef_[0] * 100).round(), strict=True)
    return replace(chunker, weights={cue: int(weight) for cue, weight in weights if abs(weight) > 2})


def group_f1(chunker: Chunker, sentences: Iterable[Parsed]) -> float:
    """A group counts only if both of its ends are right."""
    right = total = 0
    for sentence in sentences:
        true, found = groups_from(sentence.tokens, sentence.openings), chunker.groups(sentence.tokens)
        right += len(set(true) & set(found))
        total += len(true) + len(found)
    return 2 * right / total


def _usual_parts(sentences: list[Parsed], lexicon: Lexicon) -> dict[str, str]:
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        for token, part in zip(sentence.tokens, sentence.parts, strict=True):
            if token.is_word:
                seen[token.key][part] += 1
    endings: dict[str, Counter[str]] = defaultdict(Counter)
    parts = {}
    for key, counts in seen.items():
        endings[f"-{key[-3:]}"][counts.most_common(1)[0][0]] += 1
        # Rare words go by dictionary or ending in training too, as unseen ones will have to.
        if counts.total() >= (8 if lexicon.entry(key).part else 2):
            parts[key] = "|".join(part for part, count in counts.most_common(2) if count > counts.total() / 8)
    return parts | {ending: counts.most_common(1)[0][0] for ending, counts in endings.items()}


def _from_conllu(block: str) -> Parsed:
    text, nodes, cursor, start, contracted_to = "", [], 0, 0, 0
    for line in block.strip().split("\n"):
        if line.startswith("#"):
            text = line.removeprefix("# text = ") if line.startswith("# text = ") else text
            continue
        number, form, _, part, _, _, head, relation, *_ = line.split("\t")
        first, _, last = number.partition("-")
        if int(first) > contracted_to:
            start = text.index(form, cursor)
            cursor = start + len(form)
        if last:  # "du" stands for the next two rows, "de" and "le"
            contracted_to = int(last)
        else:
            nodes.append(Node(start, _PARTS.get(part, part), int(head) - 1, relation.partition(":")[0]))
    return _align(text, nodes, "fr")


def _align(text: str, nodes: list[Node], code: str) -> Parsed:
    """Carry a parse over to our own tokens."""

    def top(index: int) -> int:
        for _ in nodes:
            node = nodes[index]
            adverb = node.relation == "advmod" and node.head == index + 1
            if not (node.relation in _CLOSE or adverb):
                break
            index = node.head
        return index

    tokens = language(code).tokens(text)
    at = {node.start: index for index, node in reversed(list(enumerate(nodes)))}
    owners = [0]
    for token in tokens:
        owners.append(at.get(token.start, owners[-1]))
    tops = [top(owner) for owner in owners[1:]]
    openings = {index for index in range(1, len(tokens)) if tops[index] != tops[index - 1]}
    return Parsed(tokens, [nodes[owner].part for owner in owners[1:]], openings)
