"""Every front end's words: the narrator, prompts, and what tiles and cards do."""
