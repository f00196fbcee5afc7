"""Generated handwriting: digits, signs and whole lines."""
