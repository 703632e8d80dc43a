"""Records what a real control plane does when a healthy cluster is drained, loses nodes or gets a release."""
