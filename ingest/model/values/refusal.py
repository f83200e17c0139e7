class Refused(ValueError):
    """A value is not what its field needs. The message completes "The value ..."."""
