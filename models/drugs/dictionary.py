"""The compiled dictionary: every name with its generic, and the word lists that keep guesses honest."""

import gzip
import zlib
from enum import IntEnum
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ...config import UserError
from ...config.files import write_whole
from ..bundle import BUNDLED, version_of

FILE_NAME = "dictionary.json.gz"

# Words after a name that do not make it another drug, as in "losartan potassium".
SALTS = frozenset(
    """acetate acetonide anhydrous axetil benzoate besilate besylate bisulfate bitartrate bromide calcium
    carbonate chloride cilexetil citrate cypionate decanoate dihydrate dihydrochloride dimesylate
    dipropionate disodium disoproxil enanthate erbumine etexilate fumarate furoate gluconate hbr hcl
    hemihydrate hyclate hydrate hydrobromide hydrochloride lactate magnesium malate maleate medoxomil
    mesilate mesylate mofetil monohydrate napsylate nitrate orotate oxalate palmitate pamoate phosphate
    potassium propionate sodium succinate sulfate sulphate tartrate tosylate trihydrate tromethamine
    undecanoate valerate xinafoate aspartate benzathine dipotassium edisylate epolamine estolate
    ethylsuccinate hippurate mucate polistirex proxetil saccharate sod stearate sul sulf
    tannate trisodium""".split()  # noqa: SIM905
)


class Needs(IntEnum):
    """What must surround a name for it to count as a drug."""

    NOTHING = 0
    TOPIC = 1
    """Talk of medicine nearby: "Exelon" is also a company."""
    PHRASE = 2
    """Wording that only fits a medicine: "iron" is mostly something else."""
    NEVER = 3
    """A phrase that hides the name within it, such as "insulin resistance". It has no generic."""


class Name(Struct, frozen=True, array_like=True, gc=False):
    """What a name means."""

    generic: str
    brand: str | None = None
    needs: Needs = Needs.NOTHING


class Dictionary(Struct):
    """Names are keyed as `text.name_key` gives them."""

    names: dict[str, Name]
    anchors: dict[str, list[tuple[int, int]]]
    """For the rarest word of each longer name: how many words come before it, and how many in all."""
    familiar: list[str]
    """The names that people use, commonest first. Only these are recognised when misspelt or glued."""
    common_words: list[str]
    """Everyday words, of which a hashtag may be made."""
    lookalikes: list[str]
    """Rarer words that would pass for a misspelt or glued name."""
    rivals: list[str]
    """Everyday words and rare drugs so near a name that their own misspellings would pass for it."""
    forms: list[str] = []
    """Words of a product's name that leave its ingredients as they are: routes, forms, strengths, packs."""
    classes: dict[str, list[str]] = {}
    """Each class of drug with all its members: generic names, combinations and narrower classes."""
    supplement: list[str] = []
    """The names of classes and of less known products, which a dictionary in the first layout lacks."""
    version: str = ""

    def save(self, folder: Path) -> None:
        write_whole(folder / FILE_NAME, gzip.compress(msgspec.json.encode(self), mtime=0))


@cache
def load_dictionary(folder: Path) -> Dictionary:
    """Read a compiled dictionary, once in a process. Raises UserError if it is missing or damaged."""
    path = folder / FILE_NAME
    try:
        content = gzip.decompress(path.read_bytes())
        dictionary = msgspec.json.decode(content, type=Dictionary)
    except (OSError, EOFError, zlib.error, msgspec.DecodeError):
        raise UserError(f"no readable drug dictionary at {path}; run `sidestream train drugs`") from None
    dictionary.version = version_of(content)
    if not dictionary.forms and folder != BUNDLED / "drugs":
        return _completed(dictionary, load_dictionary(BUNDLED / "drugs"))
    return dictionary


def _completed(early: Dictionary, bundled: Dictionary) -> Dictionary:
    """A dictionary in the first layout, with what was added since. Its own names win."""
    added = {key: bundled.names[key] for key in bundled.supplement}
    anchors = dict(bundled.anchors)
    for word, places in early.anchors.items():
        anchors[word] = sorted({*places, *anchors.get(word, ())})
    return replace(
        early,
        names=added | early.names,
        anchors=anchors,
        forms=bundled.forms,
        classes=bundled.classes,
        version=version_of(early.version.encode(), bundled.version.encode()),
    )
