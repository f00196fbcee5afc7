"""Code for speed. Nothing here is needed to understand backpropagation."""
