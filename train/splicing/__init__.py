"""Joins writers' passages into texts whose authors are known.

`splicer` chooses and joins passages, and `cuts` says where they may be cut. `strips`, `documents`
and `problems` each plan one kind of text with them.
"""
