"""Fool's Journey for the terminal: everything that touches the world."""

__version__ = "2.0.0"
