"""Sockets, the handshake and discovery."""
