"""Browsers at a table: one more front end, which knows no rule. It loads only when asked for."""
