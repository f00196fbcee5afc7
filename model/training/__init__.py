"""Presets, the training generator, evaluation, teaching and the experiments."""
