"""The files that `sidestream evaluate replay` writes."""
