"""Arrays in, arrays out. Samples are rows; -1 marks an unlabelled sample."""
