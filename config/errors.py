"""The error that is the user's to fix."""


class UserError(Exception):
    """Unusable input or settings. The message is one line that names the bad value and the remedy.

    The command line prints it without a traceback and exits 2.
    """
