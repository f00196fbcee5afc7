"""The Draw page: the user writes, and sees what is read."""
