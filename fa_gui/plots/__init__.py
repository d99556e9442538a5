"""Draws any report figure with pyqtgraph."""
