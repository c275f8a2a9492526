"""Tables as people save them: their layout, their cells, and what their columns mean."""
