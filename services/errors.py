"""The refusals that the API tells apart."""

from ..config import UserError


class NotFound(UserError):
    """There is no such post, alert or dossier."""


class Gone(NotFound):
    """It was erased."""


class Conflict(UserError):
    """It has changed since the reviewer loaded it. Nothing was written."""
