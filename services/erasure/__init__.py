"""Erasing on request, and the backups that must honour it."""
