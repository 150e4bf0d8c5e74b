"""A server's lobby, in prose and in JSON."""
