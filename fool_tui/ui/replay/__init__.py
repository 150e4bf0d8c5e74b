"""The replay viewer and the library."""
