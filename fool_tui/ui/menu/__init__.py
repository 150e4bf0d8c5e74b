"""The menu, and the help, rules, settings and commands that every screen can open."""
