"""What the user keeps: their models and their handwriting."""
