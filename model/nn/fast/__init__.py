"""What makes training fast. Nothing here is needed to understand backpropagation."""
