"""Compiling the dictionary, so that the finder needs neither the source package nor wordfreq."""

from collections import defaultdict
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import OSA
from wordfreq import get_frequency_dict

from .class_lists import class_members, class_names
from .cleaning import Cleaner
from .dictionary import Dictionary, Name, Needs
from .sources import LISTS, Entry, list_file, read_classes, read_entries, read_names, read_phrases, read_words
from .spelling import SHORTEST, Speller, sound
from .text import fold

COMMON_WORDS = 40_000
# Posts are not all English, and a brand in one country is a word in another.
OTHER_LANGUAGES = ("es", "pt", "fr", "de", "it", "nl", "id", "tr", "pl", "sv", "fil")


def compile_dictionary(lists: Path = LISTS) -> Dictionary:
    """Build the dictionary from the source package and a folder of lists. The result is repeatable."""
    listed = read_names(lists / "names.txt")
    not_drugs = read_phrases(lists / "not-drugs.txt")
    english = get_frequency_dict("en")
    frequency = _any_language(english)
    stems = read_words(lists / "stems.txt")
    entries = read_entries()
    classes = read_classes(list_file(lists, "classes.toml"))
    supplement = _products(
        list_file(lists, "products.txt"), Cleaner(listed, not_drugs, stems, frequency), entries
    )
    supplement = {key: name for key, name in (supplement | class_names(classes)).items() if key not in listed}
    cleaner = Cleaner(supplement | listed, not_drugs, stems, frequency)
    names = cleaner.clean(entries)

    guided = {cleaner.generic_of(entry) for entry in entries if entry.has_guide}
    familiar = [*listed, *(key for key, name in names.items() if key == name.generic and key in guided)]
    # Of the classes, only long names are safe to guess at: "statin" is one slip from too many words.
    familiar += [key for key, name in supplement.items() if name.generic in classes and len(key) >= 9]
    familiar = _commonest_first(list(dict.fromkeys(familiar)), names, english)
    for phrase in sorted(not_drugs):
        within = [*phrase.split(), phrase.rpartition(" ")[0]]
        if " " in phrase and phrase not in supplement and any(word in names for word in within):
            names[phrase] = supplement[phrase] = Name("", None, Needs.NEVER)

    words = [word for word in english if word.isascii() and word.isalpha() and word not in names]
    # Past the commonest, words of three letters are mostly initials, and would explain any hashtag.
    common = [word for rank, word in enumerate(words[:COMMON_WORDS]) if len(word) > 3 or rank < 4000]
    targets = {key: names[key] for key in familiar if key.isalpha()}
    rivals = _rivals([*common, *(key for key in names if key == names[key].generic)], targets)
    speller = Speller(targets, frozenset(common), rivals)
    by_sound = {sound(key): key for key, name in targets.items() if name.needs == Needs.NOTHING}
    lookalikes = {word for word in not_drugs if word.isalpha()}
    for word in frequency.keys() - names.keys() - set(common):
        # wordfreq also holds plural and misspelt drug names, which are much rarer than the right one.
        meant = by_sound.get(sound(word)) or by_sound.get(sound(word.removesuffix("s")), "")
        if english.get(meant, 0) < 3 * frequency[word] and speller.guess(word):
            lookalikes.add(word)
    generics = {name.generic for name in names.values()} - {""}
    return Dictionary(
        names=dict(sorted(names.items())),
        anchors=_anchors(
            [key for key in names if key in listed or key in supplement or "/" not in names[key].generic],
            english,
        ),
        familiar=familiar,
        common_words=sorted(common),
        lookalikes=sorted(lookalikes),
        rivals=rivals,
        forms=sorted(set(read_words(list_file(lists, "forms.txt")))),
        classes=class_members(classes, generics, strict=(lists / "classes.toml").exists()),
        supplement=sorted(supplement),
    )


def write_card(dictionary: Dictionary, folder: Path) -> None:
    card = (
        Path(__file__)
        .with_name("card.md")
        .read_text(encoding="utf-8")
        .format(
            names=len(dictionary.names),
            generics=len({name.generic for name in dictionary.names.values()} - {""}),
            package_version=version("drug-named-entity-recognition"),
            wordfreq_version=version("wordfreq"),
        )
    )
    (folder / "CARD.md").write_text(card, encoding="utf-8")


def _products(path: Path, cleaner: Cleaner, entries: list[Entry]) -> dict[str, Name]:
    """The less known products. A name that the source shows to be unambiguous needs no context."""
    known = cleaner.clean(entries)
    return {
        key: name if key in known and known[key].needs == Needs.NOTHING else cleaner.marked(key, name)
        for key, name in read_names(path).items()
    }


def _any_language(english: Mapping[str, float]) -> dict[str, float]:
    """Each word's highest share of text. Other languages count for less, and only their commoner words."""
    frequency = {word: share for word, share in english.items() if word.isascii() and word.isalpha()}
    for language in OTHER_LANGUAGES:
        for word, share in get_frequency_dict(language, "small").items():
            word = fold(word)
            if word.isalpha():
                frequency[word] = max(frequency.get(word, 0), share / 3)
    return frequency


def _commonest_first(keys: list[str], names: Mapping[str, Name], english: Mapping[str, float]) -> list[str]:
    """An ambiguous name's frequency is not the drug's. Names too new to have one keep the list's order."""
    return sorted(keys, key=lambda key: -english.get(key, 0) if names[key].needs == Needs.NOTHING else 0)


def _rivals(words: list[str], targets: Mapping[str, Name]) -> list[str]:
    keys = [key for key in targets if len(key) >= SHORTEST]
    return [
        word
        for word in words
        if len(word) >= SHORTEST
        and word not in targets
        and process.extractOne(word, keys, scorer=OSA.distance, score_cutoff=2 if len(word) < 10 else 4)
    ]


def _anchors(names: list[str], english: Mapping[str, float]) -> dict[str, list[tuple[int, int]]]:
    anchors = defaultdict(set)
    for words in (key.split() for key in names if " " in key):
        anchor = min(filter(str.isalpha, words), key=lambda word: english.get(word, 0))
        anchors[anchor].add((words.index(anchor), len(words)))
    return {anchor: sorted(places) for anchor, places in sorted(anchors.items())}
