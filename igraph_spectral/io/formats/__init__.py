"""Files in each format, read into text, a data frame, a matrix or the contents of a graph."""
