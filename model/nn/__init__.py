"""Layers, losses, optimisers, the network and its file."""
