"""Three fields packed into one int64, so that a scan reads a single array sequentially.

             26 bits     10 bits        26 bits
entry        rank        class index    row index, or an index of `gathered_weights` in an aggregated entry
candidate    position    SplitType      unused
"""

from explorer.tree.kernels.compilation import compile_inline, int64

ROW_BITS, CLASS_BITS = 26, 10
RANK_SHIFT = ROW_BITS + CLASS_BITS
ROW_MASK, CLASS_MASK = (1 << ROW_BITS) - 1, (1 << CLASS_BITS) - 1


@compile_inline
def pack_fields(high: int, middle: int, low: int) -> int:
    return (int64(high) << RANK_SHIFT) | (int64(middle) << ROW_BITS) | low


@compile_inline
def get_rank(entry: int) -> int:
    return (entry >> RANK_SHIFT) & ROW_MASK


@compile_inline
def get_class_index(entry: int) -> int:
    return (entry >> ROW_BITS) & CLASS_MASK


@compile_inline
def get_row_index(entry: int) -> int:
    return entry & ROW_MASK


get_split_position, get_split_type = get_rank, get_class_index

# Masking an index proves to LLVM that it is not negative, which removes Numba's wraparound check from a hot loop.
to_unsigned = get_row_index
