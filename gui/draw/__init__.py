"""The Draw page: ink or a picture in, an answer out."""
