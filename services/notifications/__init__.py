"""Tells people by e-mail, chat or webhook, where they already look."""
