"""The records to resolve, and the references between them."""
