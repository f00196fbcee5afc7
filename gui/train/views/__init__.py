"""The views of some runs: their curves, and the inside of the network during the run."""
