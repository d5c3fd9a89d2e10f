"""The metrics. To see what they mean, read definitions.py, and then rates.py.

To see how they are made fast, read sorting.py, ranking.py and areas.py. pandas and SciPy are
imported only where they are used, so importing the package is quick.
"""
