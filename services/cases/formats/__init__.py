"""The files in which cases are handed on. Each module has one function, which gives the file in pieces."""
