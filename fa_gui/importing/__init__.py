"""The dialog in which every decision about an import can be seen and changed."""
