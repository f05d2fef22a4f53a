"""One kind of layer a file, with its forward step beside its derivative. Start at layer.py."""
