"""Finding the side effects that a product label lists."""
