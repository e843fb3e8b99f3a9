"""Filters on shapes:draw, each with the values of `n` that it accepts."""
from tests.support.build import program

CASES = {
    "n == 3": [3],
    "n & 1 != 0 && !(n > 5)": [1, 3, 5],
    "square >= 64": [8, 9],
    'name == "high*" && parity == 0': [6, 8],
    'name == "*w-*" && half > 1.2': [3, 4],
    "list[1] > 3": [5, 8],
    "!(list[0] > 3)": [1, 2],
    "shape.origin.x == 11": [1],
    "shape_origin_x == 12 || shape_corners_1_x == 9": [2, 7],
    'shape.corners[1].label == "odd" && shape.corners[0].twice < 10': [1, 3],
    "path[0].x > 3": [4, 5, 7, 8],
    "path_y[1] == 3 || path_length == 0": [5],
    "path_length == 0": [0, 3, 6, 9],
    '$ctx.procname == "shapes" && $ctx.vpid == $ctx.vtid && $ctx.cpu_id >= 0 && n < 2': [0, 1],
    '$ctx.procname == "other"': [],
    "n == 1 || unknown == 1": [],
    "n == 1 || name == 1": [],
}


def shapes():
    return program("tests/system/filter/shapes.c")
