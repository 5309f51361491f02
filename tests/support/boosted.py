"""Random cascades in OpenCV's XML, with shapes that no stock cascade has."""

from dataclasses import dataclass

import numpy as np

# Fields of Recipe for each kind of cascade that takes other code.
KINDS = {
    "haar": {},
    "tilted": {"tilted": True},
    "trees": {"nodes": 3},
    "lbp": {"lbp": True},
    "old": {"old": True, "nodes": 2, "tilted": True},
}


def _tag(name, *content):
    return f"<{name}>{' '.join(map(str, content))}</{name}>\n"


def _items(name, items):
    return _tag(name, *(_tag("_", item) for item in items))


@dataclass
class Recipe:
    name: str
    window: tuple = (20, 20)
    stages: tuple = (3, 4, 6, 9)  # trees in each
    nodes: int = 1  # in each tree
    lbp: bool = False
    tilted: bool = False
    weight: float = 1  # a factor on those of all rectangles
    old: bool = False
    strictness: float = 0.3  # each stage's threshold; leaves lie between -1 and 1

    def __str__(self):
        return self.name

    def _span(self, room, cells=1):
        length = self.random.integers(1, room // cells + 1)
        return self.random.integers(0, room - cells * length + 1), length

    def _rectangle(self, tilted):
        width, height = self.window
        if tilted:
            across, down = self.random.integers(1, min(self.window) // 2 + 1, 2)
            x = self.random.integers(down, width - across + 1)
            return x, self.random.integers(0, height - across - down + 1), across, down
        (x, across), (y, down) = (self._span(side, 3 if self.lbp else 1) for side in self.window)
        return x, y, across, down

    def _feature(self):
        if self.lbp:
            return _tag("rect", *self._rectangle(False))
        tilted = self.tilted and self.random.random() < 0.5
        x, y, across, down = self._rectangle(tilted)
        # The weights cancel out on a flat picture, so that windows go both ways.
        part = max(across // 3, 1)
        parts = min(across // part, 3)
        whole = x, y, parts * part, down, -self.weight
        weighted = [whole, (x, y, part, down, parts * self.weight)]
        if self.random.random() < 0.3:
            weighted.append((x, y, 1, 1, self.weight))
        rects = _items("rects", (" ".join(map(str, rect)) for rect in weighted))
        return rects + _tag("tilted", int(tilted))

    def _test(self):
        if self.lbp:
            return " ".join(map(str, self.random.integers(-(2**31), 2**31, 8)))
        return f"{self.random.normal(0, 0.02 * self.weight):.6e}"

    def _tree(self, features):
        """Node n ends in leaf n on one side, and on the other goes on to the next."""
        leaves = self.random.uniform(-1, 1, self.nodes + 1).round(5)
        nodes = []
        for n in range(self.nodes):
            last = n == self.nodes - 1
            if self.old:
                right = _tag("right_val", leaves[-1]) if last else _tag("right_node", n + 1)
                test = _tag("feature", self._feature()) + _tag("threshold", self._test())
                nodes.append(_tag("_", test, _tag("left_val", leaves[n]), right))
            else:
                nodes.append(f"{-n} {-n - 1 if last else n + 1} {len(features)} {self._test()}")
                features.append(self._feature())
        if self.old:
            return "".join(nodes)
        return _tag("internalNodes", *nodes) + _tag("leafValues", *leaves)

    def _stage(self, count, features):
        trees = [self._tree(features) for _ in range(count)]
        if self.old:
            return _items("trees", trees) + _tag("stage_threshold", self.strictness)
        return _tag("stageThreshold", self.strictness) + _items("weakClassifiers", trees)

    def text(self, seed=1):
        self.random, features = np.random.default_rng(seed), []
        body = _items("stages", [self._stage(count, features) for count in self.stages])
        if self.old:
            body = _tag("size", *self.window) + body
        else:
            kind = _tag("featureType", "LBP" if self.lbp else "HAAR")
            size = _tag("width", self.window[0]) + _tag("height", self.window[1])
            codes = _tag("featureParams", _tag("maxCatCount", 256 * self.lbp))
            body = _tag("stageType", "BOOST") + kind + size + codes + body
            body += _items("features", features)
        return '<?xml version="1.0"?>\n' + _tag("opencv_storage", _tag("cascade", body))

    def write(self, folder):
        path = folder / f"{self.name}.xml"
        path.write_text(self.text())
        return path
