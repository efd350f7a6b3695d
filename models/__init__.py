"""What reads text: the records, the drug finder, the span tagger, the normaliser and the difficulty model."""

from .records import Candidate, Document, DrugMention, Post, Reaction

__all__ = ["Candidate", "Document", "DrugMention", "Post", "Reaction"]
