"""One module a tab or panel. Views never import each other."""
