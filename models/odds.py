"""Weighing what the tagger and the normaliser each say about a mention."""

_USUAL_CONFIDENCE, _LEAST_CONFIDENCE = 0.8, 0.02


def reweigh(chance: float, factor: float) -> float:
    """The chance whose odds are `factor` times this one's."""
    return chance * factor / max(chance * factor + 1 - chance, 1e-9)


def chance_of_report(score: float, confidence: float) -> float:
    """Lower a tagger's score when the phrase fits no concept well: most false spans fit none."""
    return reweigh(score, min(1.0, (confidence + _LEAST_CONFIDENCE) / _USUAL_CONFIDENCE))
