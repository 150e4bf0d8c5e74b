"""What reads from and writes to a terminal, and every use of Textual's private names."""
