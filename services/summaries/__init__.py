"""What people have posted about a medicine, in words that a patient can read."""

from .coverage import Coverage, glossary_coverage
from .records import Effect, HelpSign, Summary
from .summary import summarise

__all__ = ["Coverage", "Effect", "HelpSign", "Summary", "glossary_coverage", "summarise"]
