"""The nets from which the search may start: the likely ones, and shallower ones if those miss the depth."""

from collections.abc import Iterator, Sequence
from itertools import chain, product
from typing import NamedTuple

from limen.synthesis.mapping.mapper import Mapper
from limen.synthesis.net import Net
from limen.synthesis.search import NEAR, Rank, Search
from limen.synthesis.structures.logic import Logic, balanced, minimised, resubstituted
from limen.synthesis.structures.shapes import Shapes
from limen.synthesis.structures.splitting import split
from limen.synthesis.structures.twins import merged

_DEEPEST_BLOCK = 64  # deeper plans save next to nothing, and take longer to find
_USUAL_BLOCK = 8
_TABLE_DEPTHS = (3, 2)  # which any small function meets, given the fan-in
_SPARE_LAYERS = 4  # the least depth is by far the dearest
_HASTENINGS = (1, 1, 2, 4, 8, 16, 32, 64)  # layers, each on top of the last
_LOGIC_WORK = 4  # for each cell
_MERGING_WORK, _MINIMISING_WORK = 2, 10  # for each node
_SHARE_OF_WORK = 0.3  # the rest is for polishing
_DEAR = 1.15  # times the gates of the smallest start


class Start(NamedTuple):
    rank: Rank  # of the mapped net
    net: Net
    mapped: Net


class Starts:
    def __init__(self, search: Search, nets: Sequence[Net], logic: Logic | None) -> None:
        """`nets` may have gates that are too wide or too heavy."""
        self._search, self._nets, self.found = search, nets, list[Start]()
        self.logic = logic and merged(logic)
        search.spend(_MERGING_WORK * len(logic.network.table()) if logic else 0)
        self._shapes = self.logic and self.shapes_of(resubstituted(self.logic))

    @property
    def nearest(self) -> Start:
        return min(self.found, key=lambda start: start.rank)

    def usual_depth(self) -> int:
        """A little more than mapping needs, with nothing regrouped."""
        budget = self._search.budget
        nets = [split(net, budget._replace(depth=_DEEPEST_BLOCK)) for net in self._nets]
        nets += [self._shapes.net(self._shapes.sum_blocks(_USUAL_BLOCK))] if self._shapes else []
        least = min(Mapper(net, budget).least_depth for net in nets)
        return least + max(least // 4, _SPARE_LAYERS)

    def explore(self) -> None:
        for net in self._likely():
            self._add(net)
            if self._is_shallow_enough() and (self._search.has_spent(_SHARE_OF_WORK) or self.nearest.mapped.is_least):
                return
        if not self._is_shallow_enough():
            self._add_hurried(self.nearest)
        for net in self._shallower() if not self._is_shallow_enough() else ():
            self._add(net)
            if self._is_shallow_enough() or self._search.is_exhausted:
                return

    def shapes_of(self, logic: Logic) -> Shapes:
        shapes = Shapes(logic, self._search.budget)
        self._search.spend(_LOGIC_WORK * len(shapes.cells))
        return shapes

    def block_depths(self) -> list[int]:
        """How much of the depth a block may take is not known, so these are tried in turn."""
        depth = min(self._search.budget.depth, _DEEPEST_BLOCK)
        return [*dict.fromkeys(max(depth * sixths // 6, 1) for sixths in (6, 4, 3, 2, 1))]

    def hastened(self, shapes: Shapes, rounds: int = len(_HASTENINGS)) -> Iterator[Net]:
        for layers in _HASTENINGS[:rounds]:
            shapes = self.shapes_of(shapes.hastened(layers))
            yield shapes.net()

    def _is_shallow_enough(self) -> bool:
        """A start that meets the depth at a high price will do only once there is little work left for another."""
        excess_depth, gates, _ = self.nearest.rank
        is_dear = gates > _DEAR * min(start.rank.gates for start in self.found)
        return not excess_depth and (not is_dear or self._search.has_spent(_SHARE_OF_WORK))

    def _add(self, net: Net) -> None:
        if all(net.gates != start.net.gates for start in self.found):
            mapped = self._search.mapped(net)
            self.found.append(Start(self._search.rank(mapped), net, mapped))

    def _add_hurried(self, start: Start) -> None:
        if self._search.can_afford(start.mapped, NEAR, 8):
            mapped = self._search.hurried(start.mapped)
            self.found.append(Start(self._search.rank(mapped), start.net, mapped))

    def _likely(self) -> Iterator[Net]:
        budget, depths = self._search.budget, self.block_depths()
        if shapes := self._shapes:
            for depth in depths:
                yield shapes.net(blocks := shapes.sum_blocks(depth))
                if self._is_shallow_enough() or not shapes.is_much(blocks):
                    break
            if tables := shapes.table_blocks(depths[0]):
                yield shapes.net([*blocks, *tables])
        for net in self._nets:
            yield split(net, budget._replace(depth=min(max(budget.depth // max(net.depth(), 1), 1), _DEEPEST_BLOCK)))
        if shapes and blocks:
            yield shapes.net()
        if self.logic and not self._search.has_spent(_SHARE_OF_WORK):
            for logic in minimised(self.logic):
                self._search.spend(_MINIMISING_WORK * len(logic.network.table()))
                if self._search.has_spent(_SHARE_OF_WORK):
                    break
            yield (shapes := self.shapes_of(logic)).net(shapes.sum_blocks(depths[len(depths) // 2]))

    def _shallower(self) -> Iterator[Net]:
        budget, depths = self._search.budget, self.block_depths()
        yield from (split(net, budget._replace(depth=1)) for net in self._nets)
        if not (shapes := self._shapes) or not self.logic:
            return
        for depth in depths:
            if shapes.is_much(blocks := shapes.sum_blocks(depth, at_any_cost=True)):
                yield shapes.net(blocks)
        yield from self.hastened(shapes, rounds=3)
        levels, outputs = self.nearest.mapped.levels(), self.nearest.mapped.outputs
        late = [position for position, output in enumerate(outputs) if levels[output >> 1] > budget.depth]
        for positions, depth in product((late, range(len(outputs))), (depths[0], *_TABLE_DEPTHS)):
            if tables := shapes.table_blocks(depth, positions):
                yield shapes.net(tables)
        small = self._search.in_stages(shapes.net(), (4,), NEAR)  # polishing may drop the long paths as redundant
        for logic in (resubstituted(merged(self.logic.of_net(small))), balanced(self.logic)):
            yield from chain([(shapes := self.shapes_of(logic)).net()], self.hastened(shapes))
            self._add_hurried(self.nearest)
