"""Inkprop: train a neural network in seconds, draw a number, and watch the network read it."""
