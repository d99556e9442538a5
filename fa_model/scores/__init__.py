"""From a solution back to the respondents: factor scores, and scales with their reliability."""
