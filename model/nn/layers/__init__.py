"""One file for each kind of layer: forward, backward, and all else that is known about it."""
