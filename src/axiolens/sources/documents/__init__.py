"""Files that are one text each, alone or in a folder.

A new format is a name in `formats.DOCUMENTS` and a branch in `extracts._read`. A new
kind of download with many texts is an entry in `downloads.DOWNLOADS`.
"""
