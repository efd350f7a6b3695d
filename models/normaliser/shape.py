"""What the normaliser's PyTorch network and its ONNX graph must agree on."""

DILATIONS = (1, 2)
