"""One module for each format, which turns a file into a `Document`.

Each is imported when it is first needed.
"""
