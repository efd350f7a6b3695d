"""Sizes past which input is refused."""

MAX_POST_CHARACTERS = 50_000
MAX_RECORD_BYTES = 32 * 2**20
MAX_JSON_DEPTH = 64
MAX_REQUEST_BYTES = 2**20

# A small packed file can unfold into millions of empty things, and each costs memory or time.
MAX_COLUMNS = 16_384
MAX_RECORD_VALUES = 2_000_000
MAX_BAD_RECORDS_IN_A_ROW = 100_000
MAX_EMPTY_LINES = 1_100_000
"""A spreadsheet may write out all of its 1,048,576 rows."""
