"""Table views: one for the respondents, and one for any report table."""
