"""The verdicts that are in force."""
