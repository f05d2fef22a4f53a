"""What leaves Heni for other programs: scripts, ONNX, reports, pictures and CSV."""
