"""What an LMS gives and takes: whose file is this, its gradebook, and the way back for feedback."""
