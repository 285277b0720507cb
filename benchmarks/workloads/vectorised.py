"""The four small workloads in hand-vectorised NumPy: the fastest peer we know of.

Usage: vectorised.py WORKLOAD TRIALS. Prints the seconds taken, not counting
start-up, and the tallies, as JSON.
"""
import json
import sys
import time

import numpy as np

BATCH = 1 << 16  # trials at a time, so that the arrays stay in the cache
rng = np.random.default_rng(1)


def d6(*shape):
    return rng.integers(1, 7, shape, dtype=np.uint8)


def ability_score(n):
    dice = d6(4, n)
    return {"result": dice.sum(axis=0, dtype=np.uint8) - dice.min(axis=0)}


def exposure(n):
    result = np.full(n, 2, np.uint8)
    at_risk = np.flatnonzero(d6(n) == 1)
    result[at_risk] = np.array([0, 0, 1, 1, 1, 2, 2], np.uint8)[d6(at_risk.size)]
    return {"result": result}


def wounds_dealt(n):
    return ((d6(4, n) <= 2) & (d6(4, n) > 3)).sum(axis=0, dtype=np.int8)


def duel(n):
    challenger, defender = np.full(n, 4, np.int8), np.full(n, 4, np.int8)
    survivors, rounds = [], []
    while challenger.size:
        challenger -= wounds_dealt(challenger.size)
        defender -= wounds_dealt(defender.size)
        over = (challenger <= 0) | (defender <= 0)
        survivors.append(np.where(challenger[over] > 0, 0, np.where(defender[over] > 0, 1, 2)))
        rounds.append(np.full(survivors[-1].size, len(survivors)))
        challenger, defender = challenger[~over], defender[~over]
    return {"survivor": np.concatenate(survivors), "rounds": np.concatenate(rounds)}


def assault(n):
    attackers, defenders = np.full(n, 10, np.int8), np.full(n, 10, np.int8)
    survivors = []
    while attackers.size:
        a, b, c, x, y = d6(5, attackers.size)
        b, c, y = b * (attackers > 1), c * (attackers > 2), y * (defenders > 1)
        high, low = np.maximum(a, b), np.minimum(a, b)
        first = np.maximum(high, c) > np.maximum(x, y)
        second = np.maximum(low, np.minimum(high, c)) > np.minimum(x, y)
        two = (attackers > 1) & (defenders > 1)
        defenders = defenders - first - (two & second)
        attackers = attackers - ~first - (two & ~second)
        over = (attackers == 0) | (defenders == 0)
        survivors.append(attackers[over])
        attackers, defenders = attackers[~over], defenders[~over]
    left = np.concatenate(survivors)
    return {"taken": left > 0, "survivors": left}


def main():
    play = {"4d6kh3": ability_score, "exposure": exposure, "duel": duel, "assault": assault}[sys.argv[1]]
    trials, tallies = int(sys.argv[2]), {}
    start = time.perf_counter()
    for done in range(0, trials, BATCH):
        for name, values in play(min(BATCH, trials - done)).items():
            tallies[name] = tallies.get(name, 0) + np.bincount(values, minlength=256)
    seconds = time.perf_counter() - start
    print(json.dumps({"seconds": seconds, "tallies": {name: t.tolist() for name, t in tallies.items()}}))


main()
