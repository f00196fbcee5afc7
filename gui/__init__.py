"""The window. It shows what `inkprop.model` computes, and does no network arithmetic."""
