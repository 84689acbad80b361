"""A 512-bit vector type for Numba. LLVM maps it to AVX-512, AVX2 or NEON, with the same results on each."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANE_WORDS = 8  # 64-bit words in a vector
BLOCK_WORDS = 32  # words of each wire in one pass over a tape
BLOCK_BITS = 64 * BLOCK_WORDS

Lanes = Any  # a vector, which exists only inside compiled code

_VECTOR = ir.VectorType(ir.IntType(64), LANE_WORDS)
_INT32 = ir.IntType(32)


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_LANES = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, numba_type: models.PrimitiveModel(manager, numba_type, _VECTOR))


def _define_operator(function: Callable[..., Any], instruction: str) -> None:
    type_callable(function)(lambda _: lambda a, b: _LANES if a == b == _LANES else None)
    lower_builtin(function, _LANES, _LANES)(lambda _, code, __, args: getattr(code, instruction)(*args))


for _function, _instruction in {
    operator.and_: "and_",
    operator.or_: "or_",
    operator.xor: "xor",
    operator.add: "add",
    operator.lshift: "shl",
    operator.rshift: "lshr",
}.items():
    _define_operator(_function, _instruction)


def _address(context: Any, code: Any, signature: Any, args: Any) -> Any:
    data = context.make_array(signature.args[0])(context, code, args[0]).data
    return code.bitcast(code.gep(data, [args[1]]), _VECTOR.as_pointer())


def _load(_: Any, words: Any, index: Any) -> Any:
    """load(words, index): the vector that starts at a word of a contiguous array."""

    def emit(context: Any, code: Any, signature: Any, args: Any) -> Any:
        return code.load(_address(context, code, signature, args), align=8)

    return _LANES(words, types.int64), emit


def _store(_: Any, words: Any, index: Any, value: Any) -> Any:
    """store(words, index, value)."""

    def emit(context: Any, code: Any, signature: Any, args: Any) -> None:
        code.store(args[2], _address(context, code, signature, args), align=8)

    return types.void(words, types.int64, _LANES), emit


def _prefetch(_: Any, words: Any, index: Any) -> Any:
    """prefetch(words, index): start to fetch a cache line, which may lie past the end of the array."""

    def emit(context: Any, code: Any, signature: Any, args: Any) -> None:
        address = _address(context, code, signature, args)
        kind = ir.FunctionType(ir.VoidType(), [address.type, _INT32, _INT32, _INT32])
        for_reading, outer_cache, is_data = _INT32(0), _INT32(1), _INT32(1)
        function = code.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
        code.call(function, [address, for_reading, outer_cache, is_data])

    return types.void(words, types.int64), emit


def _splat(_: Any, value: Any) -> Any:
    """splat(value): a vector filled with a 32-bit or 64-bit integer."""

    def emit(_: Any, code: Any, __: Any, args: Any) -> Any:
        count = 64 * LANE_WORDS // args[0].type.width
        first = code.insert_element(ir.VectorType(args[0].type, count)(None), args[0], _INT32(0))
        return code.bitcast(code.shuffle_vector(first, first, ir.VectorType(_INT32, count)(None)), _VECTOR)

    return _LANES(types.unliteral(value)), emit


load: Callable[[Any, int], Lanes] = intrinsic(_load)
store: Callable[[Any, int, Lanes], None] = intrinsic(_store)
splat: Callable[[Any], Lanes] = intrinsic(_splat)
prefetch: Callable[[Any, int], None] = intrinsic(_prefetch)
