"""The circuit, the ways to make one, and its figures. Every other package imports toward this one."""
