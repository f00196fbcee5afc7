"""The Data page: samples, a model's mistakes, and the user's own handwriting."""
