"""Links the names in author lists to people."""
