"""The constructions of Siu, Roychowdhury and Kailath, corrected."""
