"""The inbox, the case records and their formats, and the screening log."""
