"""The Read page: pictures beside an editable sheet."""
