"""Links each record to an entity."""
