__version__ = "1.0.0"
YEAR = 2027
CITATION = f"Latens (Version {__version__}) [Computer software]. ({YEAR})."
