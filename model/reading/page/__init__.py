"""The structure of a page: which way is up, its tables and cells, and its lines of writing."""
