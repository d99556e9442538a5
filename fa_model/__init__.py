"""The Latens engine: exploratory factor analysis with no window."""
