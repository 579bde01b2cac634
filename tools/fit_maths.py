#!/usr/bin/env python3
"""Prints the coefficients of the approximations in src/builtins/maths. It needs mpmath.

    tools/fit_maths.py NAME BITS TERMS [DENOMINATOR_TERMS]        for example: tools/fit_maths.py arcsine 32 5

Each is close to the minimax fit, by Lawson's reweighted least squares on Chebyshev's points. The coefficients are
rounded one at a time, and those that remain make up for it. A denominator's constant term is 1, and is not counted."""

import decimal
import importlib
import struct
import sys
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

mp: Any = importlib.import_module("mpmath").mp
ROUNDS = 30
POINTS_PER_TERM = 10


@dataclass
class Problem:
    low: float
    high: float
    function: Callable[[Any], Any]
    # The relative error of the builtin's result for each unit of error in the function; by default, 1 / function.
    weight: Callable[[Any], Any] | None = None
    constant_term: Any = None


def of_square(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda square: function(mp.sqrt(square))


def odd_tail(function: Callable[[Any], Any], reach: float) -> Problem:
    """function(x) = x + x^3 P(x^2)"""
    return Problem(0, reach**2, of_square(lambda x: (function(x) - x) / x**3), of_square(lambda x: x**3 / function(x)))


def problems(bits: int) -> dict[str, Problem]:
    is_float = bits == 32
    return {
        "sine": odd_tail(mp.sin, 1.67 if is_float else 1.572),
        "sinpi": Problem(0, 0.25, of_square(lambda x: mp.sinpi(x) / x)),
        "arcsine": odd_tail(mp.asin, 0.5),
        "arccosine": Problem(0, 1, lambda x: mp.acos(x) / mp.sqrt(1 - x), constant_term=round_to(bits, mp.pi / 2)),
        "arctangent": odd_tail(mp.atan, 1 if is_float else 0.4143),
        "power_log": odd_tail(lambda t: 2 * mp.atanh(t / 2), 0.3432),
        "cube_root": Problem(-0.115, 0.115, lambda e: ((1 - e) ** (mp.mpf(-2) / 3) - 1) / e, abs),
        "inverse_cube_root": Problem(-0.115, 0.115, lambda e: ((1 - e) ** (mp.mpf(-1) / 3) - 1) / e, abs),
        "erf": Problem(0, 6, lambda x: -mp.log(mp.erfc(x)) / x, lambda x: x * mp.erfc(x) / mp.erf(x)),
        "erf_quotient": Problem(0, 3.92**2, of_square(lambda x: mp.erf(x) / x)),
        "erfc": Problem(0, 10.1 if is_float else 27.3, lambda x: mp.erfc(x) * mp.exp(x * x), constant_term=1),
        "lgamma": Problem(0, 7, lambda t: mp.loggamma(1 + t) / (t * (t - 1))),
        "stirling": Problem(
            0,
            1 / 64,
            of_square(lambda u: (mp.loggamma(1 / u) + (1 / u - 0.5) * mp.log(u) + 1 / u - mp.log(2 * mp.pi) / 2) / u),
            of_square(lambda u: u / mp.loggamma(1 / u)),
        ),
        "rough_exp2": Problem(-0.5, 0.5, lambda f: 2**f, constant_term=1),
        "rough_log2": Problem(-0.2929, 0.4143, lambda f: mp.log(1 + f, 2) / f),
    }


def dot(left: list[Decimal], right: list[Decimal]) -> Decimal:
    return sum(map(Decimal.__mul__, left, right), Decimal(0))


def least_squares(columns: list[list[Decimal]], wanted: list[Decimal], weights: list[Decimal]) -> list[Decimal]:
    rows = []
    for column in columns:
        weighted = list(map(Decimal.__mul__, column, weights))
        rows.append([dot(weighted, other) for other in [*columns, wanted]])
    for i, pivot in enumerate(rows):
        for row in rows:
            if row is not pivot:
                factor = row[i] / pivot[i]
                row[:] = [value - factor * above for value, above in zip(row, pivot)]
    return [row[-1] / row[i] for i, row in enumerate(rows)]


def round_to(bits: int, value: Decimal) -> Decimal:
    return Decimal(struct.unpack("f", struct.pack("f", float(value)))[0] if bits == 32 else float(value))


def fit(problem: Problem, bits: int, terms: int, denominator_terms: int) -> tuple[list[Decimal], Decimal]:
    """The numerator's coefficients and then the denominator's, and the largest weighted error."""
    count = POINTS_PER_TERM * (terms + denominator_terms)
    span = problem.high - problem.low
    points = [problem.low + span * mp.sinpi(mp.mpf(2 * i + 1) / (4 * count)) ** 2 for i in range(count)]
    xs = [Decimal(str(x)) for x in points]
    values = [Decimal(str(problem.function(x))) for x in points]
    scales = [Decimal(str(problem.weight(x))) for x in points] if problem.weight else [1 / value for value in values]
    # numerator - value * (denominator - 1) = value, which is linear in the coefficients.
    columns = [[x**power for x in xs] for power in range(terms)]
    columns += [[-value * x ** (power + 1) for x, value in zip(xs, values)] for power in range(denominator_terms)]
    rows = [list(row) for row in zip(*columns)]
    settled = {} if problem.constant_term is None else {0: Decimal(problem.constant_term)}
    to_round = sorted(set(range(len(columns))) - set(settled), key=lambda i: i if i < terms else i - terms + 1)
    emphasis, denominators = [Decimal(1)] * count, [Decimal(1)] * count
    for turn in range(ROUNDS + len(to_round)):
        free = [i for i in range(len(columns)) if i not in settled]
        wanted = [value - sum(row[i] * known for i, known in settled.items()) for value, row in zip(values, rows)]
        weights = [share * (scale / below) ** 2 for share, scale, below in zip(emphasis, scales, denominators)]
        found = dict(zip(free, least_squares([columns[i] for i in free], wanted, weights))) | settled
        if turn >= ROUNDS:
            index = to_round[turn - ROUNDS]
            found[index] = settled[index] = round_to(bits, found[index])
        coefficients = [found[i] for i in range(len(columns))]
        denominators = [1 - dot(row[terms:], coefficients[terms:]) / value for row, value in zip(rows, values)]
        errors = [
            abs((dot(row, coefficients) - value) / below * scale)
            for row, value, below, scale in zip(rows, values, denominators, scales)
        ]
        if 3 <= turn < ROUNDS:
            emphasis = [share * error / max(errors) for share, error in zip(emphasis, errors)]
    return coefficients, max(errors)


def literal(bits: int, value: Decimal) -> str:
    digits, exponent = float(value).hex().split("p")
    return f"{digits.rstrip('0').rstrip('.')}p{int(exponent)}{'f' if bits == 32 else ''}"


def main() -> None:
    if len(sys.argv) not in (4, 5):
        sys.exit(__doc__)
    bits, terms, denominator_terms = (int(word) for word in [*sys.argv[2:], "0"][:3])
    mp.dps, decimal.getcontext().prec = 50, 110
    coefficients, error = fit(problems(bits)[sys.argv[1]], bits, terms, denominator_terms)
    literals = [literal(bits, coefficient) for coefficient in coefficients]
    print(f"error: {float(error) * 2 ** (24 if bits == 32 else 53):.3g} ulp at most")
    print(", ".join(literals[:terms]))
    if denominator_terms:
        print(", ".join(["1", *literals[terms:]]))


if __name__ == "__main__":
    main()
