"""What the pages share: the models, the data, the samples, and the threads that work on them."""
