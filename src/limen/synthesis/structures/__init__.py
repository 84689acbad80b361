"""Different nets for one function, from which the mapper starts."""
