"""Writes invented posts from the sentences in `texts/`, whose notation `phrases.toml` explains."""

import re
from collections.abc import Mapping
from pathlib import Path
from random import Random
from typing import Any

from ...config.files import read_toml

TEXTS = Path(__file__).parent / "texts"

_CHOICE = re.compile(r"\[([^\[\]]*)\]")
_SLOT = re.compile(r"\{(\w+)\}")
_SENTENCE_START = re.compile(r"(?:^|(?<=[.?!] ))(?!https:)[a-z]")
_TYPO_SHARE = 0.03


class Writer:
    """Never writes the same everyday post twice, because the same words from two people count once."""

    def __init__(self, random: Random) -> None:
        self._random = random
        self._medicines = read_toml(TEXTS / "medicines.toml")
        self._effects = read_toml(TEXTS / "effects.toml")
        self._phrases = read_toml(TEXTS / "phrases.toml")
        self._written: set[str] = set()

    def pick_medicine(self) -> str:
        return self._pick({name: medicine["weight"] for name, medicine in self._medicines.items()})

    def everyday(self, medicine: str) -> str:
        """A post of any kind, in the usual mix."""
        return self.fresh(self._phrases["kinds"][self._pick(self._phrases["mix"])], medicine)

    def fresh(self, block: str, medicine: str, **slots: str) -> str:
        """A line of the block that has not been written before, as one person would type it."""
        while (text := self.fill(block, medicine, **slots)) in self._written:
            block += "\n" + self._random.choice(block.strip().splitlines()) + " {aside}"
        self._written.add(text)
        return self._typed(_SENTENCE_START.sub(lambda letter: letter[0].upper(), text))

    def fill(self, block: str, medicine: str, **slots: str) -> str:
        """A line of the block, with its choices made and its slots filled."""
        return self._expand(block, self._slots(medicine) | slots).strip()

    def _slots(self, name: str) -> dict[str, Any]:
        medicine = self._medicines[name]
        chances = {effect: 1 / rank for rank, effect in enumerate(medicine["effects"], 1)}
        effect = self._pick(chances)
        del chances[effect]
        other_effect = self._effects[self._pick(chances)]
        other_medicine = self._random.choice([each for each in self._medicines if each != name])
        return {
            **self._phrases["parts"],
            **medicine,
            **self._effects[effect],
            "drug": medicine["typo" if self._random.random() < _TYPO_SHARE else "drug"],
            "other_drug": self._medicines[other_medicine]["drug"],
            "other_thing": other_effect["thing"],
            "other_clause": other_effect["clause"],
        }

    def _expand(self, block: str, slots: Mapping[str, str]) -> str:
        line = self._random.choice(block.strip().splitlines())
        line = _CHOICE.sub(lambda choices: self._random.choice(choices[1].split("|")), line)
        return _SLOT.sub(lambda slot: self._expand(slots[slot[1]], slots), line)

    def _typed(self, text: str) -> str:
        habit = self._random.random()
        if habit < 0.06:
            return text.lower().replace("'", "").removesuffix(".")
        if habit < 0.22:
            return text.lower().removesuffix(".")
        return text.replace("'", "’") if habit < 0.45 else text

    def _pick(self, weights: Mapping[str, float]) -> str:
        return self._random.choices(list(weights), list(weights.values()))[0]
