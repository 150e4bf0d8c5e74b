"""Colours, glyphs, pictures and rows of styled text."""
