"""Run by MedCAT's own Python: `build NAMES.csv FOLDER`, or `annotate FOLDER POSTS.jsonl PROCESSES`."""

import json
import sys
from pathlib import Path

from medcat.cat import CAT
from medcat.config import Config
from medcat.model_creation.cdb_maker import CDBMaker
from medcat.vocab import Vocab


def build(names, folder):
    config = Config()
    config.general.nlp.provider = "regex"
    config.general.spell_check = False  # it needs a trained vocabulary
    concepts = CDBMaker(config).prepare_csvs([names])
    CAT(concepts, Vocab(), config).save_model_pack(
        folder, "pack", make_archive=False, add_hash_to_pack_name=False
    )


def annotate(folder, posts, processes):
    cat = CAT.load_model_pack(str(Path(folder) / "pack"))
    with Path(posts).open(encoding="utf-8") as lines:
        texts = ((str(number), json.loads(line)["text"]) for number, line in enumerate(lines))
        for number, result in cat.get_entities_multi_texts(texts, n_process=int(processes)):
            found = [
                (entity["start"], entity["end"], entity["cui"]) for entity in result["entities"].values()
            ]
            print(json.dumps([int(number), found]))


if __name__ == "__main__":
    {"build": build, "annotate": annotate}[sys.argv[1]](*sys.argv[2:])
