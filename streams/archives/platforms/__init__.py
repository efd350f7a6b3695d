"""Each platform's own JSON as events. Archives and live sources share these.

A module's `events` returns None for a record that is not its platform's, nothing for one that is no post
(a like, a notice), and raises ValueError, which never quotes the record, for one that is malformed.
"""
