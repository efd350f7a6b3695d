"""What the span tagger and the normaliser share: word pieces, layers, weights, serving and training."""
