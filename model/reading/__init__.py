"""From strokes or a picture to the digits in it."""
