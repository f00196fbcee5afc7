"""The forward and backward pass for one sample, with every number kept for a student to see."""
