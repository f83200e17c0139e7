"""Settles which entity each record, mention and byline is."""
