#include "transform/memory.h"

#include "transform/lane_by_lane.h"
#include "transform/operations.h"
#include "transform/shuffles.h"

#include <llvm/Analysis/VectorUtils.h>

using namespace llvm;

namespace headrace::transform {
namespace {

/// Each way of making an access gives the loaded values of every member, part after part.
class AccessWidener {
public:
  AccessWidener(WideBuilder& builder, const MemoryTarget& target, const Access& access, Mask mask)
      : builder_(builder), target_(target), access_(access), mask_(std::move(mask)),
        first_(*access.members.front().instruction), type_(getLoadStoreType(&first_)) {
    if (!access.is_store() && builder.shapes.of(&first_).part)
      mask_ = {builder.merged(mask_)};
    for (const Access::Member& member : access.members)
      alignment_ = std::min(alignment_, getLoadStoreAlignment(member.instruction));
    alignment_ = commonAlignment(alignment_, access.size);
  }

  void widen(LikelyShapes& likely) {
    Value* holds = builder_.getTrue();
    if (access_.is_guessed) {
      auto check = likely.check(builder_, access_.base);
      holds = check.holds;
      firsts_ = std::move(check.first_lanes);
    } else if (access_.exchange) {
      for (unsigned part = 0; part < mask_.size(); ++part)
        firsts_.push_back(lowest_of_exchange(access_.base, part));
    } else if (access_.shape.lane) {
      for (unsigned part = 0; part < mask_.size(); ++part)
        firsts_.push_back(builder_.scalar(access_.base, part));
    }

    // Without a mask in the hardware, all but the tiles at an edge still need no mask.
    const bool needs_all = access_.pattern == Pattern::strided ||
                           access_.pattern == Pattern::transposed || !takes_mask();
    if (needs_all && !WideBuilder::is_full(mask_))
      holds = builder_.CreateLogicalAnd(holds, builder_.all(mask_));
    const auto fast = [&] {
      return for_each_part(access_.pattern, needs_all ? builder_.full_mask() : mask_);
    };
    const auto slow = [&] { return for_each_part(Pattern::scattered, mask_); };
    const Parts loaded = builder_.choose(holds, fast, slow, /*is_likely=*/true);
    if (access_.is_store())
      return;
    for (const auto [number, member] : enumerate(access_.members)) {
      Parts parts;
      for (unsigned part = 0; part < mask_.size(); ++part)
        parts.push_back(loaded[part * access_.members.size() + number]);
      builder_.define(member.instruction, parts);
    }
  }

private:
  [[nodiscard]] bool has_native_scatter_or_gather() const {
    if (access_.is_store())
      return target_.has_scatter && access_.size >= 4;
    return target_.has_gather && (access_.size >= 4 || alignment_ == Align(access_.size));
  }

  [[nodiscard]] bool takes_mask() const {
    if (access_.pattern == Pattern::scattered)
      return has_native_scatter_or_gather();
    return access_.pattern == Pattern::uniform || target_.masks(access_.size);
  }

  Parts for_each_part(Pattern pattern, const Mask& mask) {
    Parts loaded;
    for (part_ = 0; part_ < mask_.size(); ++part_) {
      if (pattern == Pattern::strided)
        append_range(loaded, access_.is_store() ? store_strided() : load_strided());
      else if (pattern == Pattern::transposed)
        append_range(loaded, access_.is_store() ? store_rows() : load_rows());
      else
        for (const Access::Member& member : access_.members)
          if (Value* value = single(pattern, member, mask[part_]); !access_.is_store())
            loaded.push_back(value);
    }
    return loaded;
  }

  Value* single(Pattern pattern, const Access::Member& member, Value* mask) {
    if (pattern == Pattern::scattered)
      return scattered(member, mask);
    Value* address = builder_.advance(firsts_[part_], member.offset);
    if (pattern == Pattern::uniform)
      return uniform(address, mask);
    const bool is_reversed = pattern == Pattern::reversed;
    const auto in_order = [&](Value* vector) {
      if (pattern == Pattern::exchanged)
        return exchange_lanes(builder_, vector, exchange_distance());
      return is_reversed ? builder_.CreateVectorReverse(vector) : vector;
    };
    if (is_reversed)
      address = builder_.advance(address, -access_.size * (builder_.lanes - 1));
    if (access_.is_store())
      return store(in_order(stored(member)), address, in_order(mask));
    return in_order(load(builder_.vector_type(type_), address, in_order(mask)));
  }

  /// The least value that any lane has, of an index or an address that holds an exchange.
  Value* lowest_of_exchange(const Value* value, unsigned part) {
    if (builder_.shapes.of(value).lane)
      return builder_.scalar(value, part);
    Instruction* copy = copy_with(builder_, *cast<Instruction>(value), [&](const Value* each) {
      return lowest_of_exchange(each, part);
    });
    copy->dropPoisonGeneratingFlags();
    if (value != access_.exchange)
      return copy;
    return builder_.CreateAnd(copy, ConstantInt::getSigned(copy->getType(), -int(builder_.lanes)));
  }

  Value* exchange_distance() {
    const Value* first = access_.exchange->getOperand(0);
    return builder_.scalar(
        builder_.shapes.of(first).lane == 0 ? first : access_.exchange->getOperand(1), part_);
  }

  Value* uniform(Value* address, Value* mask) {
    const auto run = [&]() -> Parts {
      if (access_.is_store()) {
        builder_.CreateAlignedStore(last_stored(mask), address, alignment_, first_.isVolatile());
        return {};
      }
      Value* value = load(type_, address, builder_.getTrue());
      return {builder_.shapes.of(&first_).lane ? value : builder_.splat(value)};
    };
    const auto skip = [&] {
      Type* type = builder_.shapes.of(&first_).lane ? type_ : builder_.vector_type(type_);
      return Parts(access_.is_store() ? 0 : 1, PoisonValue::get(type));
    };
    const bool runs = builder_.shapes.of(access_.base).is_uniform() && mask_.size() == 1;
    const Parts loaded = builder_.choose(runs ? builder_.getTrue() : builder_.any(mask), run, skip);
    return loaded.empty() ? nullptr : loaded.front();
  }

  /// What the last lane that runs would store.
  Value* last_stored(Value* mask) {
    const Value* value = first_.getOperand(0);
    if (builder_.shapes.of(value).lane == 0)
      return builder_.scalar(value, part_);
    Value* bits = builder_.CreateZExt(builder_.bits(mask), builder_.getInt64Ty());
    Value* above = builder_.CreateBinaryIntrinsic(Intrinsic::ctlz, bits, builder_.getTrue());
    return builder_.CreateExtractElement(builder_.vector(value, part_),
                                         builder_.CreateXor(above, 63));
  }

  /// The address of each lane, as one scalar and a vector of indices where it can be.
  GetElementPtrInst* addresses(std::int64_t offset) {
    const auto* step = dyn_cast<GetElementPtrInst>(access_.base);
    const Shape::Step stride = builder_.shapes.of(access_.base).lane;
    Value* result = nullptr;
    if (stride) {
      Value* first = builder_.advance(builder_.scalar(access_.base, part_), offset);
      result = stride == 0 ? builder_.splat(first) : builder_.ramp(first, *stride);
    } else if (step && step->getNumIndices() == 1 &&
               builder_.shapes.of(step->getPointerOperand()).lane == 0) {
      Value* root = builder_.advance(builder_.scalar(step->getPointerOperand(), part_), offset);
      result = builder_.CreateGEP(step->getSourceElementType(), root,
                                  builder_.vector(step->getOperand(1), part_));
    } else if (Value* own = interleaved_private(step, offset)) {
      result = own;
    } else {
      result = builder_.advance(builder_.vector(access_.base, part_), offset);
    }
    if (auto* address = dyn_cast<GetElementPtrInst>(result))
      return address;
    return builder_.Insert(
        GetElementPtrInst::Create(builder_.getInt8Ty(), result, builder_.getInt32(0)));
  }

  /// Private memory starts at another address in each lane, which is added to the index instead.
  Value* interleaved_private(const GetElementPtrInst* step, std::int64_t offset) {
    if (!step || !isa<AllocaInst>(step->getPointerOperand()) || step->getNumIndices() != 1)
      return nullptr;
    Value* index = builder_.vector(step->getOperand(1), part_);
    const std::uint64_t scale =
        first_.getDataLayout().getTypeAllocSize(step->getSourceElementType());
    Value* own = builder_.ramp(Constant::getNullValue(index->getType()->getScalarType()),
                               *builder_.shapes.of(step->getPointerOperand()).lane);
    Value* bytes = builder_.CreateMul(index, ConstantInt::get(index->getType(), scale));
    Value* root = builder_.advance(builder_.scalar(step->getPointerOperand(), part_), offset);
    return builder_.CreatePtrAdd(root, builder_.CreateAdd(bytes, own));
  }

  Value* scattered(const Access::Member& member, Value* mask) {
    Type* type = builder_.vector_type(getLoadStoreType(member.instruction));
    const bool is_narrow = access_.size < 4;
    const bool is_native = has_native_scatter_or_gather();
    if (!is_native && !WideBuilder::is_full(mask))
      return run_part_lane_by_lane(builder_, *member.instruction, mask, part_);
    GetElementPtrInst* pointers = addresses(member.offset);
    if (access_.is_store())
      return builder_.CreateMaskedScatter(builder_.vector(member.instruction->getOperand(0), part_),
                                          pointers, alignment_, mask);
    if (is_native && is_narrow)
      return gather_from_words(*pointers, type, mask);
    return builder_.CreateMaskedGather(type, pointers, alignment_, mask);
  }

  /// Gathers the aligned words that hold the elements. Such a word cannot cross into another page.
  Value* gather_from_words(GetElementPtrInst& pointers, Type* type, Value* mask) {
    Type* words = builder_.vector_type(builder_.getInt32Ty());
    Value* root = pointers.getPointerOperand();
    Value* bytes = nullptr;
    if (root->getType()->isVectorTy()) {
      root = &pointers;
      bytes = Constant::getNullValue(words);
    } else {
      Value* index = pointers.getOperand(1);
      const std::uint64_t scale =
          first_.getDataLayout().getTypeAllocSize(pointers.getSourceElementType());
      bytes = builder_.CreateMul(index, ConstantInt::get(index->getType(), scale));
    }
    Value* low = builder_.CreatePtrToInt(
        root, root->getType()->isVectorTy() ? words : bytes->getType()->getScalarType());
    low = low->getType()->isVectorTy() ? low : builder_.splat(low);
    Value* within = builder_.CreateAnd(builder_.CreateAdd(low, bytes), 3);
    Value* starts = builder_.CreatePtrAdd(root, builder_.CreateSub(bytes, within));
    Value* word = builder_.CreateMaskedGather(words, starts, Align(4), mask);
    Value* value =
        builder_.CreateLShr(word, builder_.CreateShl(builder_.CreateTrunc(within, words), 3));
    Type* integers = builder_.vector_type(builder_.getIntNTy(type->getScalarSizeInBits()));
    return builder_.CreateBitCast(builder_.CreateTrunc(value, integers), type);
  }

  [[nodiscard]] unsigned field_of(const Access::Member& member) const {
    return (member.offset - access_.members.front().offset) / access_.size;
  }

  Value* element_address(Value* first_lane, std::int64_t element) {
    return builder_.advance(first_lane, access_.members.front().offset + element * access_.size);
  }

  Parts members_of(const Parts& fields) {
    Parts values;
    for (const Access::Member& member : access_.members)
      values.push_back(builder_.CreateBitCast(fields[field_of(member)],
                                              builder_.vector_type(member.instruction->getType())));
    return values;
  }

  Parts stored_fields(unsigned count) {
    Parts fields(count, PoisonValue::get(builder_.vector_type(type_)));
    for (const Access::Member& member : access_.members)
      fields[field_of(member)] = stored(member);
    return fields;
  }

  Parts load_strided() {
    const unsigned lanes = builder_.lanes;
    const unsigned stride = *access_.shape.lane / access_.size;
    const unsigned total = (lanes - 1) * stride + access_.span();
    Type* type = builder_.vector_type(type_);
    Parts records(stride, PoisonValue::get(type));
    for (unsigned start = 0; start < total; start += lanes) {
      // The last load moves back, so as not to read past the last element.
      const unsigned back = start + lanes > total ? start + lanes - total : 0;
      Value* record = load(type, element_address(firsts_[part_], start - back), builder_.getTrue());
      records[start / lanes] =
          back == 0 ? record
                    : builder_.CreateShuffleVector(record,
                                                   createSequentialMask(back, lanes - back, back));
    }
    return members_of(deinterleave(builder_, records));
  }

  Parts store_strided() {
    const unsigned stride = *access_.shape.lane / access_.size;
    const Parts fields = stored_fields(stride);
    if (access_.members.size() < stride && !target_.masks(access_.size))
      return for_members_scattered();
    SmallVector<bool> present(stride);
    for (const Access::Member& member : access_.members)
      present[field_of(member)] = true;
    for (const auto [number, record] : enumerate(interleave(builder_, fields))) {
      SmallVector<Constant*> mask;
      for (unsigned lane = 0; lane < builder_.lanes; ++lane)
        mask.push_back(builder_.getInt1(present[(number * builder_.lanes + lane) % stride]));
      store(record, element_address(firsts_[part_], number * builder_.lanes),
            ConstantVector::get(mask));
    }
    return {};
  }

  Parts for_members_scattered() {
    for (const Access::Member& member : access_.members)
      scattered(member, builder_.full_mask().front());
    return {};
  }

  Parts row_addresses() {
    Parts rows;
    GetElementPtrInst* pointers = addresses(access_.members.front().offset);
    for (unsigned lane = 0; lane < builder_.lanes; ++lane) {
      const auto of_lane = [&](Value* value) {
        return value->getType()->isVectorTy() ? builder_.CreateExtractElement(value, lane) : value;
      };
      const SmallVector<Value*> operands(map_range(pointers->operand_values(), of_lane));
      rows.push_back(builder_.CreateGEP(pointers->getSourceElementType(), operands.front(),
                                        ArrayRef(operands).drop_front()));
    }
    return rows;
  }

  Parts load_rows() {
    const unsigned length = access_.members.size();
    const unsigned rows_per_record = builder_.lanes / length;
    Parts rows = row_addresses();
    for (Value*& row : rows)
      row = load(FixedVectorType::get(type_, length), row, builder_.getTrue());
    Parts records;
    for (unsigned first = 0; first < builder_.lanes; first += rows_per_record)
      records.push_back(
          rows_per_record == 1
              ? rows[first]
              : concatenateVectors(builder_, ArrayRef(rows).slice(first, rows_per_record)));
    return members_of(deinterleave(builder_, records));
  }

  Parts store_rows() {
    const unsigned length = access_.members.size();
    const Parts records = interleave(builder_, stored_fields(length));
    for (const auto [lane, row] : enumerate(row_addresses())) {
      const unsigned start = lane * length;
      store(slice(builder_, records[start / builder_.lanes], start % builder_.lanes, length), row,
            builder_.getTrue());
    }
    return {};
  }

  Value* stored(const Access::Member& member) {
    return builder_.CreateBitCast(builder_.vector(member.instruction->getOperand(0), part_),
                                  builder_.vector_type(type_));
  }

  Value* load(Type* type, Value* address, Value* mask) {
    if (WideBuilder::is_full(mask))
      return builder_.CreateAlignedLoad(type, address, alignment_, first_.isVolatile());
    return builder_.CreateMaskedLoad(type, address, alignment_, mask);
  }

  Value* store(Value* value, Value* address, Value* mask) {
    if (WideBuilder::is_full(mask))
      return builder_.CreateAlignedStore(value, address, alignment_, first_.isVolatile());
    return builder_.CreateMaskedStore(value, address, alignment_, mask);
  }

  WideBuilder& builder_;
  const MemoryTarget& target_;
  const Access& access_;
  Mask mask_; ///< One part's only, for a load that is the same in all.
  const Instruction& first_;
  Type* type_;
  Align alignment_{Value::MaximumAlignment};
  Parts firsts_; ///< The address of the first lane of each part, if the pattern has a lane step.
  unsigned part_ = 0;
};

} // namespace

void widen_access(WideBuilder& builder, LikelyShapes& likely, const MemoryTarget& target,
                  const Access& access, const Mask& mask) {
  const Instruction& first = *access.place;
  const Shape shape = builder.shapes.of(&first);
  if (shape.is_uniform()) {
    const auto operand = [&](const Value* value) { return builder.scalar(value, 0); };
    builder.define(&first, {copy_with(builder, first, operand)});
    return;
  }
  AccessWidener(builder, target, access, mask).widen(likely);
}

} // namespace headrace::transform
