"""Expected failures. Each is one plain message that says what to do next."""


class IngestError(Exception):
    """The work could not be done."""

    exit_status = 1


class UsageError(IngestError):
    """The call or the configuration is wrong."""

    exit_status = 2


class InputError(IngestError):
    """A file or reply cannot be read as what it should be, so it proves nothing about its records."""
