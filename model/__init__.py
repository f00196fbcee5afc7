"""Everything but the window. Nothing here prints or imports Qt."""
