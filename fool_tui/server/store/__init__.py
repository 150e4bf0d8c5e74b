"""What a server remembers: its database, and the files that the owner adds."""
