"""A stored diagram as plain data: what it shows and where, without EA's ways of storing that."""
