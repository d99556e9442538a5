__version__ = "2.3.0"
PROGRAM = "Latens"  # verbatim
YEAR = 2027
CITATION = f"Latens (Version {__version__}) [Computer software]. ({YEAR})."  # verbatim
