"""Getting the sections that list side effects out of the documents that teams have."""
