"""A rotated solution and what can be read from it: names, item flags, diagnoses, comparisons."""
