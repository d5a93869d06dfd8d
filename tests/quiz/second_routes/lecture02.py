from svmlib.geometry import geometric_margin


def margin_of_a_separator(X, y, w, b):
    return geometric_margin(X, y, w, b)
