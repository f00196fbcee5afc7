"""A report of some runs, as one HTML file that needs nothing else."""
