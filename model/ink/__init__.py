"""Ink: the pen, paper and its rulings, and the frames that the networks take."""
