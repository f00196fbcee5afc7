"""What was read, as rows of cells for a spreadsheet."""
