"""What the labels of products list."""
