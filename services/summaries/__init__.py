"""What people have posted about a medicine, in words that a patient can read."""

from .coverage import Coverage, glossary_coverage
from .summary import Effect, Summary, summarise

__all__ = ["Coverage", "Effect", "Summary", "glossary_coverage", "summarise"]
