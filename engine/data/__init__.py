"""Where rows come from, and how they become a network's numbers. Nothing here knows of layers."""
