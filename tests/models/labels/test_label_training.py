import gzip
import json
from pathlib import Path

from sidestream.models.bundle import model_folder
from sidestream.models.labels.finder import EffectFinder
from sidestream.models.labels.records import Passage
from sidestream.models.labels.training import build
from sidestream.models.normaliser import Concepts


def test_a_trained_reader_knows_its_corpus_and_not_what_was_held_out(monkeypatch):
    monkeypatch.setattr(build, "_EXAMPLE_TIMES", 3)
    monkeypatch.setattr(build.sider, "hpo_synonyms", lambda terms: [])
    sections = [
        {
            "label_id": f"{phrase} {number}",
            "section_name": "adverse reactions",
            "section_text": f"{phrase} was reported.",
            "adverse_events": [[phrase, term, 1, term, 1, "0", "9", "human"]],
        }
        for phrase, term in {"Wobbliness": "Dizziness", "Greenness": "Nausea"}.items()
        for number in range(20)
    ]
    for name, content in {
        "labels/tac2017-train.json.gz": json.dumps(sections),
        "sider-4.1/meddra_all_se.tsv.gz": "CID1\tCID1\tC0027497\tPT\tC0027497\tNausea\n",
    }.items():
        Path("data", name).parent.mkdir(parents=True)
        Path("data", name).write_bytes(gzip.compress(content.encode()))
    build.train_labels(Path("data"), Path("out"), held_out=lambda label: label.startswith("Green"))
    finder = EffectFinder(Concepts(model_folder("normaliser")), Path("out"))
    effects = finder.find([Passage("adverse_reactions", "Wobbliness was reported. Greenness was reported.")])
    assert [effect.concept for effect in effects] == ["Dizziness"]
    assert "20 US labels" in Path("out/labels/CARD.md").read_text()
