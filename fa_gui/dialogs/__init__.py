"""The few things that the window has to ask in a dialog."""
