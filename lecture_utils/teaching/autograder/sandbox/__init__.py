"""The side of the autograder where students' code runs. It never holds an answer or the seed."""
