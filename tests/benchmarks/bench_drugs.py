"""The drug finder's load time, its cost for a short post, and its growth on hostile text. CPU time."""

import random
import string
from time import process_time

from wordfreq import get_frequency_dict

from sidestream.models.drugs import DrugFinder

POSTS = 20_000


def seconds(finder, texts):
    start = process_time()
    for text in texts:
        finder.find(text)
    return process_time() - start


def main():
    start = process_time()
    finder = DrugFinder()
    print(f"load: {process_time() - start:.3f} s")

    chance = random.Random(0)
    frequency = get_frequency_dict("en")
    words = chance.choices(list(frequency), list(frequency.values()), k=POSTS * 20)
    posts = [" ".join(words[at : at + 20]) for at in range(0, len(words), 20)]
    print(f"20 English words: {seconds(finder, posts) / POSTS * 1e6:.0f} µs")
    print(
        f"the same with a drug: {seconds(finder, [f'{post} Zoloft' for post in posts]) / POSTS * 1e6:.0f} µs"
    )

    def letters(count):
        return "".join(chance.choices(string.ascii_lowercase, k=count))

    hostile = {
        "new words": lambda: letters(9) + " ",
        "near misses": lambda: f"sertral{letters(3)} ",
        "glued names": lambda: "xanax" * 8 + letters(7) + " ",
        "ambiguous names": lambda: "iron ",
        "dots": lambda: "a.",
        "hyphens": lambda: "a-",
        "handles": lambda: "a@",
        "accents": lambda: "e\u0301",
    }
    for name, piece in hostile.items():
        texts = ["Zoloft " + "".join(piece() for _ in range(size))[:size] for size in (12_500, 50_000)]
        short, long = (seconds(finder, [text]) * 1e3 for text in texts)
        print(f"{name}: {short:.0f} ms for 12,500 characters, {long:.0f} ms for 50,000")


if __name__ == "__main__":
    main()
