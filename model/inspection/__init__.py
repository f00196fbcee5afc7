"""One sample's way through a network, with every number kept for a learner to see."""
