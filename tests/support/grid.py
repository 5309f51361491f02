"""Parameter grids of which only a sample runs by default."""

import itertools
import random


def _label(value):
    if isinstance(value, tuple):
        return "x".join(map(_label, value))
    return getattr(value, "__name__", None) or str(value)


def grid(sample, **axes):
    """Parametrises a test over the product of `axes`, and marks all but `sample` cases `full`.

    The sample is seeded by the test's name, and takes the values of each axis in turn.
    """
    import pytest

    def decorate(test):
        values = [list(axis) for axis in axes.values()]
        shuffler = random.Random(test.__name__)
        orders = [shuffler.sample(range(len(axis)), len(axis)) for axis in values]
        every = list(itertools.product(*(range(len(axis)) for axis in values)))
        chosen = set(itertools.islice(zip(*map(itertools.cycle, orders)), sample))
        # Axes of equal length come round together, which leaves the sample short.
        spare = [case for case in shuffler.sample(every, len(every)) if case not in chosen]
        chosen.update(spare[: sample - len(chosen)])

        def param(case):
            picked = [axis[i] for axis, i in zip(values, case)]
            marks = () if case in chosen else pytest.mark.full
            return pytest.param(*picked, id="-".join(map(_label, picked)), marks=marks)

        return pytest.mark.parametrize(list(axes), [param(case) for case in every])(test)

    return decorate
