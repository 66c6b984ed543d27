"""Responses to a shock from statsmodels' VAR, for bench/accuracy/effects.ts. Reads a list of tables as JSON."""
import json
import sys

import pandas
from statsmodels.tsa.api import VAR

LAGS, PERIODS = map(int, sys.argv[1:])
CRITICAL = 1.959964


def response(columns):
    """Of the second column to a unit shock of the first, with its asymptotic 95% interval."""
    found = VAR(pandas.DataFrame(columns)).fit(LAGS).irf(PERIODS)
    pairs = zip(found.irfs[:, 1, 0], CRITICAL * found.stderr()[:, 1, 0])
    return [{"estimate": estimate, "low": estimate - margin, "high": estimate + margin} for estimate, margin in pairs]


json.dump([response(columns) for columns in json.load(sys.stdin)], sys.stdout)
