"""The user's saved models, handwriting samples and pages."""
