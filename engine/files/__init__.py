"""The .heni file and the exports."""
