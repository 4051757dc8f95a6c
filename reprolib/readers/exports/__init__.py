"""One module an annotation tool. Each turns the files of an export into ``Marking`` records."""
