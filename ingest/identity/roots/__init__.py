"""Groups what is known by root: an entity with its parts."""
