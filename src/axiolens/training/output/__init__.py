"""The parts of a model folder: the network's files, its decisions and figures, and its card."""
