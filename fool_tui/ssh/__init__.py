"""The SSH server: who gets in, and one app for each connection."""
