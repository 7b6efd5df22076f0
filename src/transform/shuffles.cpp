#include "transform/shuffles.h"

#include <llvm/Analysis/VectorUtils.h>

using namespace llvm;

namespace headrace::transform {

// An even number of fields is halved by shuffles of two vectors, which takes N log N in all.

Parts deinterleave(WideBuilder& builder, ArrayRef<Value*> records) {
  const unsigned count = records.size();
  Parts fields(count);
  if (count % 2 != 0) {
    Value* whole = count == 1 ? records.front() : concatenateVectors(builder, records);
    for (unsigned field = 0; field < count; ++field)
      fields[field] =
          count == 1
              ? whole
              : builder.CreateShuffleVector(whole, createStrideMask(field, count, builder.lanes));
    return fields;
  }
  for (const unsigned parity : {0, 1}) {
    Parts half;
    for (unsigned pair = 0; pair < count; pair += 2)
      half.push_back(builder.CreateShuffleVector(records[pair], records[pair + 1],
                                                 createStrideMask(parity, 2, builder.lanes)));
    for (const auto [number, field] : enumerate(deinterleave(builder, half)))
      fields[2 * number + parity] = field;
  }
  return fields;
}

Parts interleave(WideBuilder& builder, ArrayRef<Value*> fields) {
  const unsigned count = fields.size();
  const unsigned lanes = builder.lanes;
  Parts records;
  if (count == 1)
    return {fields.front()};
  if (count % 2 != 0) {
    Value* whole = builder.CreateShuffleVector(concatenateVectors(builder, fields),
                                               createInterleaveMask(lanes, count));
    for (unsigned number = 0; number < count; ++number)
      records.push_back(slice(builder, whole, number * lanes, lanes));
    return records;
  }
  std::array<Parts, 2> halves;
  for (const auto [number, field] : enumerate(fields))
    halves[number % 2].push_back(field);
  const Parts evens = interleave(builder, halves[0]);
  const Parts odds = interleave(builder, halves[1]);
  const SmallVector<int, 16> order = createInterleaveMask(lanes, 2);
  for (const auto [even, odd] : zip(evens, odds)) {
    records.push_back(builder.CreateShuffleVector(even, odd, ArrayRef(order).take_front(lanes)));
    records.push_back(builder.CreateShuffleVector(even, odd, ArrayRef(order).take_back(lanes)));
  }
  return records;
}

Value* exchange_lanes(WideBuilder& builder, Value* vector, Value* distance) {
  if (WideBuilder::is_full(vector))
    return vector;
  if (vector->getType()->isIntOrIntVectorTy(1)) {
    Value* words = builder.CreateSExt(vector, builder.vector_type(builder.getInt32Ty()));
    return builder.CreateIsNeg(exchange_lanes(builder, words, distance));
  }
  for (int bit = 1; bit < static_cast<int>(builder.lanes); bit *= 2) {
    const auto partner = [bit](int lane) { return lane ^ bit; };
    const SmallVector<int, 16> order(map_range(seq<int>(builder.lanes), partner));
    Value* swaps = builder.CreateIsNotNull(builder.CreateAnd(builder.splat(distance), bit));
    vector = builder.CreateSelect(swaps, builder.CreateShuffleVector(vector, order), vector);
  }
  return vector;
}

Value* slice(WideBuilder& builder, Value* vector, unsigned first, unsigned count) {
  return builder.CreateShuffleVector(vector, createSequentialMask(first, count, 0));
}

} // namespace headrace::transform
