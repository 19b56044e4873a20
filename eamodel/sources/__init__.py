"""Get EA's raw tables out of a file, a server or a running EA."""
