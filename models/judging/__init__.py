"""The one judge: named rules that turn what the models read into statuses and seriousness."""
