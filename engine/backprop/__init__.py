"""One update in numbers: its arrays, its formulas, and the worksheet that writes them out."""
