"""Finding stored posts, and reading them as a reviewer sees them."""
