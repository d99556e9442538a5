"""Tables, figures and prose in no file format. The window and every export render the same ones."""
