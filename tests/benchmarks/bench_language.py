"""Language identifiers on short texts: SMM4H's English dev tweets, and the starts of French clinical cases.

python -m tests.benchmarks.bench_language     # `pip install py3langid lingua-language-detector` adds those
"""

import json
import sys
import time
from contextlib import suppress

from sidestream.models import Post
from sidestream.streams.language import _model, language_of
from tests.benchmarks.measuring import DATA

ENGLISH = DATA / "smm4h" / "dev" / "tweets.tsv"
FRENCH = DATA / "difficulty" / "medical-text" / "e3c-fr.jsonl"
TEXTS = 1000
FRENCH_WORDS = 8


def identifiers():
    yield "ours", lambda text: language_of(Post(id="", text=text))
    yield "fastText alone", lambda text: _model().predict(text)[0][0].removeprefix("__label__")
    with suppress(ImportError):
        import py3langid

        yield "py3langid", lambda text: py3langid.classify(text)[0]
    with suppress(ImportError):
        from lingua import LanguageDetectorBuilder

        detect = LanguageDetectorBuilder.from_all_languages().build().detect_language_of
        yield "lingua", lambda text: (found := detect(text)) and found.iso_code_639_1.name.lower()


def main():
    tweets = [line.split("\t")[1] for line in ENGLISH.read_text("utf-8").split("\n")[:TEXTS]]
    tweets = [" ".join(word for word in text.split() if "@USER" not in word) for text in tweets]
    cases = [json.loads(line)["text"] for line in FRENCH.read_text("utf-8").split("\n") if line]
    sentences = [part.split() for case in cases for part in case.split(". ")]
    french = [" ".join(words[:FRENCH_WORDS]) for words in sentences if len(words) >= FRENCH_WORDS][:TEXTS]
    for name, identify in identifiers():
        named = sum(identify(text) == "fr" for text in french)  # first, so that the model is loaded
        started = time.process_time()
        lost = sum(identify(text) != "en" for text in tweets)
        microseconds = 1e6 * (time.process_time() - started) / len(tweets)
        print(
            f"{name}: {lost} of {len(tweets):,} English tweets set aside, {named} of {len(french):,}"
            f" French texts named, {microseconds:.0f} µs of CPU a tweet"
        )


if __name__ == "__main__":
    if not (ENGLISH.exists() and FRENCH.exists()):
        print(f"skipped: needs {ENGLISH} and {FRENCH}; set SIDESTREAM_DATA")
        sys.exit(0)
    main()
