#!/usr/bin/env python3
"""Prints coefficients.h, the constants of the maths functions. Needs mpmath.

./fit_coefficients.py | clang-format-22 --assume-filename=coefficients.h > coefficients.h
"""

import re
from collections.abc import Callable, Iterator
from typing import Any

from mpmath import mp  # type: ignore

Real = Any  # mpmath has no type hints.
Function = Callable[[Real], Real]

asin, atan, atanh, cos, sin, sinh = mp.asin, mp.atan, mp.atanh, mp.cos, mp.sin, mp.sinh
erf, erfc, exp, expm1, gamma = mp.erf, mp.erfc, mp.exp, mp.expm1, mp.gamma
log, log1p, mpf, pi, sqrt = mp.log, mp.log1p, mp.mpf, mp.pi, mp.sqrt

mp.prec = 200
GRID = 600


def rounded(value: Real, bits: int) -> Real:
    with mp.workprec(bits):
        return +mpf(value)


def extrema(errors: list[Real], count: int) -> list[int]:
    """The indices of `count` peaks whose signs alternate."""
    peaks: list[int] = []
    for i, error in enumerate(errors):
        if peaks and (error > 0) == (errors[peaks[-1]] > 0):
            peaks[-1] = max(peaks[-1], i, key=lambda j: abs(errors[j]))
        else:
            peaks.append(i)
    while len(peaks) > count:
        peaks.pop(0 if abs(errors[peaks[0]]) < abs(errors[peaks[-1]]) else -1)
    return peaks


def fit(
    function: Function, low: Real, high: Real, terms: int, weight: Function | None
) -> list[Real]:
    """Remez's exchange, for the least largest weighted error; by default the relative error."""
    xs = [low + (high - low) * (1 - cos(pi * (i + 0.5) / GRID)) / 2 for i in range(GRID)]
    ys = [function(x) for x in xs]
    ws = [abs(weight(x) if weight else 1 / y) for x, y in zip(xs, ys, strict=True)]
    nodes = [int(GRID * (i + 0.4) / (terms + 1)) for i in range(terms + 1)]
    for _ in range(8):
        rows = [
            [xs[i] ** k for k in range(terms)] + [(-1) ** j / ws[i]] for j, i in enumerate(nodes)
        ]
        found = list(mp.lu_solve(mp.matrix(rows), mp.matrix([ys[i] for i in nodes])))[:terms]
        errors = [(mp.polyval(found[::-1], x) - y) * w for x, y, w in zip(xs, ys, ws, strict=True)]
        nodes = extrema(errors, terms + 1)
    return found


def split(value: Real, *widths: int) -> list[Real]:
    """Parts that add up to `value`, each with so many significant bits."""
    parts: list[Real] = []
    for bits in widths:
        parts.append(rounded(value - sum(parts), bits))
    return parts


# fmt: off
def constants(bits: int) -> Iterator[tuple[str, str, list[Real]]]:
    """The name, meaning and values of each constant, for a type with so many significant bits."""
    single = bits == 24

    def series(function: Function, low: Real, high: Real, float_terms: int, double_terms: int = 0,
               weight: Function | None = None) -> list[Real]:
        terms = float_terms if single else double_terms
        return [rounded(c, bits) for c in fit(function, low, high, terms, weight)]

    r = log(2) / 2 * 1.001
    f = (sqrt(0.5) - 1.0001, sqrt(2) - 0.9999)
    short = bits - (9 if single else 12)  # Times an exponent, such a part stays exact.
    yield "ln_2", "", split(log(2), short, bits)
    yield "log10_2", "", split(log(2) / log(10), short, bits)
    yield "half_pi", "", split(pi / 2, bits, bits, bits)
    yield "two_thirds", "", split(mpf(2) / 3, bits, bits)
    yield "exp_series", "e^r = 1 + r + r^2 P(r)", series(
        lambda x: (expm1(x) - x) / x**2, -r, r, 5, 10, lambda x: x * x / exp(x))
    yield "expm1_series", "e^r - 1 = r + r^2 P(r)", series(
        lambda x: (expm1(x) - x) / x**2, -r, r, 6, 11, lambda x: x * x / expm1(x))
    yield "exp2_series", "2^r = 1 + r P(r)", series(
        lambda x: (2**x - 1) / x, -r / log(2), r / log(2), 6, 11, lambda x: x / 2**x)
    yield "exp10_series", "10^r = 1 + r P(r)", series(
        lambda x: (10**x - 1) / x, -r / log(10), r / log(10), 6, 11, lambda x: x / 10**x)
    yield "sinh_series", "sinh x = x + x^3 P(x^2)", series(
        lambda z: (sinh(sqrt(z)) / sqrt(z) - 1) / z, 0, 1, 4, 7, lambda z: z)
    yield "log_series", "ln(1 + f) = f + f^2 P(f)", series(
        lambda x: (log1p(x) - x) / x**2, *f, 8, 20, lambda x: x * x / log1p(x))
    yield "atanh_series", "2 atanh s = 2s + 2/3 s^3 + s^5 P(s^2)", series(
        lambda z: (2 * atanh(sqrt(z)) / sqrt(z) - 2 - 2 * z / 3) / z**2, 0, 0.0295, 3, 7,
        lambda z: z * z)
    yield "sin_series", "sin r = r + r^3 P(r^2)", series(
        lambda z: (sin(sqrt(z)) / sqrt(z) - 1) / z, 0, 0.64, 3, 6, lambda z: z)
    yield "cos_series", "cos r = 1 + r^2 P(r^2)", series(
        lambda z: (cos(sqrt(z)) - 1) / z, 0, 0.64, 4, 7, lambda z: z)
    yield "atan_series", "atan t = t + t^3 P(t^2)", series(
        lambda z: (atan(sqrt(z)) / sqrt(z) - 1) / z, 0, 1, 8, 19, lambda z: z)
    yield "asin_series", "asin s = s + s^3 P(s^2)", series(
        lambda z: (asin(sqrt(z)) / sqrt(z) - 1) / z, 0, 0.25, 5, 12, lambda z: z)
    yield "erf_series", "erf x = x P(x^2)", series(lambda z: erf(sqrt(z)) / sqrt(z), 0, 1, 7, 12)
    yield "factorial_series", "1 / f! = 1 + f P(f)", series(
        lambda x: (1 / gamma(1 + x) - 1) / x, 0, 1, 8, 15, lambda x: x)
    yield "stirling_series", "a! = sqrt(a) (a / e)^a P(1 / a)", series(
        lambda t: gamma(1 + 1 / t) * sqrt(t) * (t * exp(1)) ** (1 / t), 0, 1 / 8, 4, 9)
    if not single:
        return
    yield "erf_tail_series", "erfc x = 2^P(x - 1)", series(
        lambda x: log(erfc(x + 1), 2), 0, 3, 7, weight=lambda x: sqrt(erfc(x + 1)))
    yield "erfc_series", "erfc x = e^(-x^2) (1 + t) P(t), where t = -x / (x + 2)", series(
        lambda t: erfc(-2 * t / (1 + t)) * exp((2 * t / (1 + t)) ** 2) / (1 + t), -0.84, 0, 10)
    yield "quick_exp2_series", "2^f = 1 + f P(f)", series(
        lambda x: (2**x - 1) / x, 0, 1, 5, weight=lambda x: x / 2**x)
    yield "quick_log2_series", "log2(1 + f) = f P(f)", series(
        lambda x: log1p(x) / log(2) / x, *f, 7)
    yield "quick_sin_series", "sin(pi h) = h P(h^2)", series(
        lambda z: sin(pi * sqrt(z)) / sqrt(z), 0, 0.25, 4)
# fmt: on


print("// Written by fit_coefficients.py. A series starts with its constant term.\n")
for directive, bits, suffix in ("#if BITS == 32", 24, "f"), ("#else", 53, ""):
    print(directive)
    for name, meaning, values in constants(bits):
        literals = ", ".join(re.sub(r"\.?0*p", "p", float(v).hex()) + suffix for v in values)
        print(f"// {meaning}" if meaning else "// The sum of its parts.")
        print(f"static constant real {name}[] = {{{literals}}};")
print("#endif\n")
mp.prec = 1400
words = ", ".join(f"{int(mp.ldexp(1 / (2 * pi), 64 * i)) % 2**64:#x}" for i in range(20))
print("// The bits of 1 / (2 pi), from 64 places before the point.")
print(f"static constant ulong turns_per_radian[] = {{{words}}};")
