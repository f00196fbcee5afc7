"""The Inspect page: one sample forward through the layers, and its error backward."""
