"""Patterns for the start of our own outputs. Such a file may be replaced, and is nobody's work."""

PAGE = rb'(?s).*<meta name="generator" content="styleseam">'
CLASS_TABLE = rb"\xef\xbb\xbfFile,Writer,Verdict,"
