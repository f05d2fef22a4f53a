"""From a file to columns, and from columns to their roles.

reading.py routes a file to its reader, and all of them end in a Table. roles.py makes a Dataset
of that. Nothing here knows of networks.
"""
