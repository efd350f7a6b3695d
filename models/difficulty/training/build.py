"""Trains every part of the difficulty model and writes its folder."""

import shutil
import tempfile
from pathlib import Path

from ....config import UserError
from ...bundle import BUNDLED, version_of
from ...networks.pieces import load_pieces
from ..chunker import Chunker
from ..features import Words
from ..files import write_lines
from ..languages import language
from ..lexicon import Entry, Lexicon
from ..scorers import Scorer
from . import chunking
from .corpora import common_words, cwi, cwi_english, jebs_words, listed_french, listed_words
from .fitting import Trainer
from .resources import build_lexicon


def train_difficulty(data: Path, output: Path, seed: int = 0) -> Path:
    """Write `output/"difficulty"` and return it. A run that fails leaves an earlier model as it was.

    Without spaCy's English parser installed, the bundled English chunker is kept.
    """
    folder = output / "difficulty"
    try:
        output.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=output, prefix=".difficulty-") as name:
            draft = Path(name)
            _train_english(data, draft / "en", seed)
            _train_french(data, draft / "fr", seed)
            version = version_of(*(path.read_bytes() for path in sorted(draft.glob("*/*"))))
            write_lines(draft / "version.txt", [version, ""])
            folder.mkdir(exist_ok=True)
            for part in draft.iterdir():
                shutil.rmtree(folder / part.name, ignore_errors=True)
                part.replace(folder / part.name)
    except OSError as error:
        raise UserError(f"cannot train into {output}: {error}") from None
    return folder


def _train_english(data: Path, folder: Path, seed: int) -> None:
    lexicon = build_lexicon(data, "en")
    if chunking.has_teacher():
        chunker = chunking.fit_chunker(chunking.taught_english(data, held_out=False), lexicon, seed)
    else:
        chunker = Chunker.load(BUNDLED / "difficulty" / "en", lexicon)
    chunker.save(folder)
    trainer = Trainer(Words(language("en"), lexicon), chunker, load_pieces(BUNDLED / "pieces"), seed)
    trainer.fit(cwi_english(data, "Train")).save(folder / "general.safetensors")
    trainer.fit(jebs_words(data), listed_words()).save(folder / "medical.safetensors")

    word = Scorer.load(folder / "medical.safetensors").word  # as rounded on disk
    entries = dict.fromkeys(word.listed, Entry()) | dict(lexicon.items())
    for key, hardness in word.hardness(entries, trainer.words, trainer.pieces).items():
        entries[key] = entries[key]._replace(hardness=hardness)
    Lexicon.of(entries).save(folder)
    # What a misspelling may stand for: posters' own words, and medical names
    spellings = [
        key
        for key, entry in entries.items()
        if key in word.listed or entry.technical or (entry.everyday and entry.general >= 30)
    ]
    write_lines(folder / "spellings.txt.gz", sorted(key for key in spellings if len(key) > 3))


def _train_french(data: Path, folder: Path, seed: int) -> None:
    lexicon = build_lexicon(data, "fr")
    lexicon.save(folder)
    chunker = chunking.fit_chunker(chunking.sequoia(data, "train"), lexicon, seed)
    chunker.save(folder)
    trainer = Trainer(Words(language("fr"), lexicon), chunker, load_pieces(BUNDLED / "pieces"), seed)
    trainer.fit_without_context(cwi(data, "French")).save(folder / "general.safetensors")
    trainer.fit_lists(listed_french(lexicon), common_words(lexicon)).save(folder / "medical.safetensors")
