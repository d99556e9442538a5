"""The Latens window. It holds no statistics: those are all in fa_model."""
