"""For each generator, a function of the same name that solves it another way.

It takes the variant's `given` as keywords. For a number it returns the answer. For a
choice it returns the right option's value, or a function that judges an option's value.
"""
