"""What happens inside a network while it learns: weights, gradients and hidden features."""
