"""Makes the weights in assistant/language/encoder/weights. It needs the `train` extra."""
