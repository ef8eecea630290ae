"""The heads, in torch alone. Each has `loss(inputs, targets)` and `decode(inputs)`."""
