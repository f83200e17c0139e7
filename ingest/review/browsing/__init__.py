"""Searching, paging and reconciling over the current night, for a program that stays running.

`Workspace.browse` is the way in. Results are plain rows, and nothing here knows of HTTP or HTML.
"""
