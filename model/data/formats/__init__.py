"""Readers of the files that hold data sets, drawings and pictures."""
