"""MNIST, users' data sets, normalisation, augmentation and generated handwriting."""
