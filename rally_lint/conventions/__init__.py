"""Says what each path is for. A convention is a data file in this folder."""
