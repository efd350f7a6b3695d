"""Archives as people hold them, recognised by content and read as a stream of events.

`reader` takes off the packing, `chunks` and `formats` find the records, `records` and `tables` say what
each one is, and `drafts` settles what needs the whole file.
"""

from .options import ArchiveOptions
from .reader import STDIN, read_archives

__all__ = ["STDIN", "ArchiveOptions", "read_archives"]
