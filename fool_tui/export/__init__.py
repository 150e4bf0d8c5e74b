"""A game in the forms that can be sent to someone: the choice of form, and the web page."""
