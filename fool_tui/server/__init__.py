"""What a server keeps and shares: its lobby, tables and archive. It has no SSH and no screen."""
