#include "fpga/memory/word_access.h"

using namespace llvm;

namespace headrace::fpga {
namespace {

/// Which of the places in a word that could hold `bytes` the offset names.
NodeId place_in_word(Builder& builder, NodeId offset, unsigned bytes, unsigned word_bytes) {
  const unsigned low = Log2_32_Ceil(bytes);
  return builder.slice(offset, low, Log2_32_Ceil(word_bytes) - low);
}

NodeId word_address(Builder& builder, const ByteAccess& access, const Memory& memory) {
  const unsigned word_shift = Log2_32(memory.word_bytes);
  const auto field = [&](unsigned low, unsigned high) {
    return builder.slice(access.offset, low, high - low);
  };
  if (memory.is_buffer())
    return builder.place(field(Log2_32_Ceil(access.bytes), buffer_offset_bits),
                         Log2_32_Ceil(access.bytes), buffer_offset_bits);
  const Partition& partition = access.object.partition;
  return builder.resize(
      builder.concat({field(word_shift, partition.low_bit),
                      field(partition.low_bit + partition.bits, buffer_offset_bits)}),
      memory.address_bits());
}

/// The word and the lanes of a store.
std::pair<NodeId, NodeId> fill_word(Builder& builder, const ByteAccess& access,
                                    const Memory& memory) {
  const unsigned room = PowerOf2Ceil(access.bytes);
  const NodeId place = place_in_word(builder, access.offset, access.bytes, memory.word_bytes);
  SmallVector<NodeId> copies;
  SmallVector<NodeId> lanes;
  for (unsigned number = 0; number < memory.word_bytes / room; ++number) {
    const NodeId is_here = builder.equal(place, builder.constant(builder.width(place), number));
    copies.push_back(builder.resize(*access.stored, 8 * room));
    lanes.push_back(builder.resize(builder.spread(is_here, access.bytes / memory.lane_bytes),
                                   room / memory.lane_bytes));
  }
  return {builder.concat(copies), builder.concat(lanes)};
}

} // namespace

NodeId pick_bytes(Builder& builder, NodeId word, NodeId offset, unsigned bytes) {
  const NodeId place = place_in_word(builder, offset, bytes, builder.width(word) / 8);
  const NodeId amount = builder.concat({builder.constant(3 + Log2_32_Ceil(bytes), 0), place});
  return builder.slice(builder.shift(Op::shift_right, word, amount), 0, 8 * bytes);
}

NodeId access_words(Builder& builder, const ByteAccess& access, ArrayRef<Memory> memories,
                    NewAccess new_access) {
  const Object& object = access.object;
  const Memory& memory = memories[object.memory];
  const NodeId address = word_address(builder, access, memory);
  const NodeId bank = builder.slice(access.offset, object.partition.low_bit, object.partition.bits);
  std::optional<NodeId> word;
  for (unsigned number = 0; number < memory.banks; ++number) {
    const NodeId is_here = builder.equal(bank, builder.constant(builder.width(bank), number));
    if (builder.is_zero(is_here))
      continue;
    const unsigned id = new_access(object.memory + number);
    if (access.stored) {
      const auto [data, lanes] = fill_word(builder, access, memory);
      word = builder.effect(Op::store, id,
                            {builder.both(access.enable, is_here), address, data, lanes});
      continue;
    }
    // A read on the chip does no harm, so it need not wait to learn whether it is wanted.
    const NodeId enable = memory.is_buffer() ? access.enable : builder.constant(1, 1);
    const NodeId own = builder.effect(Op::load, id, {enable, address}, memory.word_bits());
    word = word ? builder.select(is_here, own, *word) : own;
  }
  return access.stored ? *word : pick_bytes(builder, *word, access.offset, access.bytes);
}

} // namespace headrace::fpga
