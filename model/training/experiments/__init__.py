"""Experiments that each answer one question, run by the same loop as any other training."""
