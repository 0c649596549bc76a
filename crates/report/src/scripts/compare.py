"""Redoes the report's main result from values.csv, by least squares. It needs only Python 3.8.

    python3 compare.py                  (in the export's folder)
    python3 compare.py part pre post    (or compare the bias at two levels of a column of long.csv)

Every value counts alike here. The report weighs them by their precision, and does not assume
that people scatter alike, so its numbers differ a little. Positive biases are to the left.
"""

import cmath
import csv
import math
import re
import sys
from collections import defaultdict
from functools import reduce
from statistics import mean, stdev

# The model. A column without levels is a covariate. Without a main term, each cell gets its mean.
QUESTION

sys.stdout.reconfigure(errors="replace")


def read(name):
    """A table's rows. Text that a spreadsheet would run has an apostrophe in front."""
    with open(name, encoding="utf-8-sig", newline="") as file:
        header, *rows = [[re.sub("^'(?=[-=+@'\t\r])", "", cell) for cell in row] for row in csv.reader(file)]
    return [dict(zip(header, row)) for row in rows]


def grouped(rows, key):
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups


def biases_at(column, *wanted):
    """The usable rows of long.csv at some levels of a column."""
    spelled = {level.lower(): level for level in wanted}
    rows = [row for row in read("long.csv") if row["excluded"] == "0" and row[column].lower() in spelled]
    rows = [row for row in rows if row["verdict"] == "clear_direction" and "opposite_direction" not in row["flags"]]
    if len({row[column].lower() for row in rows}) < len(wanted):
        sys.exit("long.csv has no usable row at one of those levels")
    # Directions lie on a circle, so cut it open opposite their mean.
    centre = math.degrees(cmath.phase(sum(cmath.rect(1, math.radians(float(row["headline_bias_deg"]))) for row in rows)))
    for row in rows:
        row["person"] = row["participant"] if column == "study" else (row["study"], row["participant"])
        row["value"] = centre + (float(row["headline_bias_deg"]) - centre + 180) % 360 - 180
        row.update({column: spelled[row[column].lower()], "in_means": "1"})
    return rows


def p_value(t, df, steps=2000):
    """Two-sided, as 2 * scipy.stats.t.sf(abs(t), df)."""
    step = math.atan(abs(t) / math.sqrt(df)) / steps
    area = step * sum(math.cos((i + 0.5) * step) ** (df - 1) for i in range(steps))
    return max(0, 1 - 2 * area * math.exp(math.lgamma((df + 1) / 2) - math.lgamma(df / 2)) / math.sqrt(math.pi))


def say(name, estimate, error, df):
    low, high = 0, 13
    while high - low > 1e-7:
        middle = (low + high) / 2
        low, high = (middle, high) if p_value(middle, df) > 0.05 else (low, middle)
    t, half = estimate / error, high * error
    print(f"{outcome}, {name}: {estimate:.4g} ({estimate - half:.4g} to {estimate + half:.4g}), "
          f"t({df}) = {t:.2f}, p = {p_value(t, df):.4f}")


def coded(column):
    """A column's part of the design matrix. Each is centred, so that an effect is averaged over the others."""
    cells = [row[column] for row in data]
    own = [level for level in levels[columns.index(column)] if level in cells]
    if not own:
        centre = mean(map(float, cells))
        return {column: [float(cell) - centre for cell in cells]}
    return {f"{level} - {own[0]}": [(cell == level) - 1 / len(own) for cell in cells] for level in own[1:]}


def crossed(a, b):
    return {f"({i}) x ({j})": [x * y for x, y in zip(a[i], b[j])] for j in b for i in a}


def stratum(values):
    """An effect within people lies in each one's departures from their own mean, and any other in those means."""
    people = grouped(zip(data, values), lambda pair: pair[0]["person"])
    means = {person: mean(value for _, value in own) for person, own in people.items()}
    return [value - means[row["person"]] for row, value in zip(data, values)] if within else list(means.values())


def dot(a, b):
    return sum(x * y for x, y in zip(a, b))


def residual(values, basis):
    for unit in basis:
        share = dot(values, unit)
        values = [x - share * y for x, y in zip(values, unit)]
    return values


def orthonormal(vectors):
    basis = []
    for vector in vectors:
        rest = residual(vector, basis)
        length = math.sqrt(dot(rest, rest))
        if length > 1e-7:
            basis.append([x / length for x in rest])
    return basis


if sys.argv[1:]:
    data = biases_at(*sys.argv[1:])
    outcome, columns, levels, main = "bias", sys.argv[1:2], [sys.argv[2:]], sys.argv[1:2]
    terms = [main]
    within = sum(len({row[main[0]] for row in own}) > 1 for own in grouped(data, lambda row: row["person"]).values()) > 1
else:
    data = [row for row in read("values.csv") if within or row["in_means"] == "1"]

if not main:
    for name, rows in grouped(data, lambda row: " ".join(["mean"] + [row[column] for column in columns])).items():
        people = [mean(float(row["value"]) for row in own) for own in grouped(rows, lambda row: row["person"]).values()]
        if len(people) > 1:
            say(name, mean(people), stdev(people) / math.sqrt(len(people)), len(people) - 1)
else:
    effect = {name: stratum(values) for name, values in reduce(crossed, map(coded, main)).items()}
    others = [values for term in terms if term != main for values in reduce(crossed, map(coded, term)).values()]
    others = [stratum(values) for values in [[1] * len(data)] + others]
    y = stratum([float(row["value"]) for row in data])
    everything = orthonormal(others + list(effect.values()))
    df = len(y) - len(everything) - within * len({row["person"] for row in data})
    unexplained = residual(y, everything)
    for name, values in effect.items():
        own = residual(values, orthonormal(others + [other for key, other in effect.items() if key != name]))
        say(name, dot(y, own) / dot(own, own), math.sqrt(dot(unexplained, unexplained) / df / dot(own, own)), df)
