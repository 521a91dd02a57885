"""Flows with shocks, solved without cfdsim. The gas has gamma = 1.4."""

import numpy as np


def lagrangian_density(nodes, rho, u, p, end):
    """Cell centres and densities at `end`, by von Neumann and Richtmyer's scheme: cells move with
    the gas, so contacts and entropy waves stay sharp. The end nodes keep their velocity.
    `rho`, `u` and `p` are functions of x."""
    centres, widths = (nodes[1:] + nodes[:-1]) / 2, np.diff(nodes)
    rho, u, p = rho(centres), u(nodes), p(centres)
    mass = rho * widths
    node_mass = (mass[1:] + mass[:-1]) / 2
    time = 0
    while time < end:
        closing, sound = np.maximum(u[:-1] - u[1:], 0), np.sqrt(1.4 * p / rho)
        viscous = rho * closing * (1.2 * closing + 0.5 * sound)
        dt = min(0.5 * (widths / (sound + 2.4 * closing)).min(), end - time)
        # One stress, that of the step's middle, pushes and does the work, which conserves energy.
        stress = p + viscous - dt / 2 * (1.4 * p + 0.4 * viscous) * np.diff(u) / widths
        kick = np.concatenate([[0], -dt * np.diff(stress) / node_mass, [0]])
        nodes, u = nodes + dt * (u + kick / 2), u + kick
        old_widths, widths = widths, np.diff(nodes)
        p = (p * old_widths - 0.4 * stress * (widths - old_widths)) / widths
        rho, time = mass / widths, time + dt
    return (nodes[1:] + nodes[:-1]) / 2, rho


def shu_osher(cells=2000):
    """The gas that will flow in stands ready to the left, in cells of the same mass."""
    behind = np.linspace(-10, -4, int(6 * 3.857143 * cells / 9), endpoint=False)
    return lagrangian_density(
        np.concatenate([behind, np.linspace(-4, 5, cells + 1)]),
        lambda x: np.where(x < -4, 3.857143, 1 + 0.2 * np.sin(5 * x)),
        lambda x: np.where(x < -4, 2.629369, 0),
        lambda x: np.where(x < -4, 10.33333, 1),
        end=1.8,
    )


def woodward_colella(cells=1000):
    def pressure(x):
        return np.select([x < 0.1, x < 0.9], [1000, 0.01], 100)

    nodes = np.linspace(0, 1, cells + 1)
    return lagrangian_density(nodes, np.ones_like, np.zeros_like, pressure, end=0.038)


class FourShocks:
    """Problem 3 or 4 of Lax and Liu (1998). Along the box's edges its shocks are still plane, and
    move as the Rankine-Hugoniot condition for mass says, which also gives the inflow."""

    # The density in the lower left, upper left and upper right quadrant, and the speed.
    STATES = {3: (0.138, 0.5323, 1.5, 1.206), 4: (1.1, 0.5065, 1.1, 0.8939)}

    def __init__(self, number, time):
        lower, upper, right, speed = self.STATES[number]
        self.top_shock = 0.5 + time * upper * speed / (upper - right)
        self.top_level = (upper + right) / 2  # halfway up that shock
        mean_left_shock = 0.5 + time / 2 * lower * speed / (lower - upper)
        inflow = speed * (lower * mean_left_shock + upper * (1 - mean_left_shock))
        self.mass = (lower + 2 * upper + right) / 4 + 2 * inflow * time
