"""The questions of each lecture. Each module is found by being here."""
