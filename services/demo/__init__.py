"""The demo: a synthetic sample of posts, and what the real pipeline finds in it."""
