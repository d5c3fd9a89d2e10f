"""The question bank, and the catalogue of misconceptions that it shares with the exercises."""
