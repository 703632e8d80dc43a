"""A control plane with its controllers, and the cases and checks for the commands that are run on it."""
