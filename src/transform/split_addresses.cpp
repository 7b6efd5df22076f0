#include "transform/split_addresses.h"

#include "frontend/primitives.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace headrace::transform {
namespace {

constexpr unsigned deepest_sum = 8;
constexpr std::uint64_t largest_displacement = 1U << 24;

/// A byte offset from `root`, as a sum that is right modulo 2^bits units.
struct Offset {
  Value* root = nullptr;
  unsigned bits = 64;
  SmallMapVector<Value*, std::uint64_t, 4> terms;
  std::uint64_t constant = 0;
  std::uint64_t unit = 8; ///< Divides the size of each element that a variable index counts.

  void add(Value* value, std::uint64_t scale, unsigned depth) {
    Value* left = nullptr;
    Value* right = nullptr;
    std::uint64_t number = 0;
    const bool expands = depth < deepest_sum && value->getType()->getIntegerBitWidth() >= bits;
    if (const auto* known = dyn_cast<ConstantInt>(value)) {
      constant += scale * known->getValue().sextOrTrunc(64).getSExtValue();
    } else if (expands && match(value, m_AddLike(m_Value(left), m_Value(right)))) {
      add(left, scale, depth + 1);
      add(right, scale, depth + 1);
    } else if (expands && match(value, m_Sub(m_Value(left), m_Value(right)))) {
      add(left, scale, depth + 1);
      add(right, -scale, depth + 1);
    } else if (expands && match(value, m_Not(m_Value(left)))) {
      add(left, -scale, depth + 1);
      constant -= scale;
    } else if (expands && match(value, m_Mul(m_Value(left), m_ConstantInt(number)))) {
      add(left, scale * number, depth + 1);
    } else if (expands && match(value, m_Shl(m_Value(left), m_ConstantInt(number))) &&
               number < 64) {
      add(left, scale << number, depth + 1);
    } else if (Value* source = expands ? low_bits_source(value) : nullptr) {
      add(source, scale, depth);
    } else {
      terms[value] += scale;
    }
  }

  /// A value with the same low `bits`, if `value` only changes its width.
  [[nodiscard]] Value* low_bits_source(Value* value) const {
    Value* source = nullptr;
    std::uint64_t mask = 0;
    const bool resizes =
        match(value, m_CombineOr(m_ZExtOrSExt(m_Value(source)), m_Trunc(m_Value(source))));
    if (resizes)
      return source->getType()->getIntegerBitWidth() >= bits ? source : nullptr;
    if (bits != 32)
      return nullptr;
    if (match(value, m_And(m_Value(source), m_ConstantInt(mask))) && Lo_32(mask) == ~0U)
      return source;
    const bool shifts_back =
        match(value, m_AShr(m_Shl(m_Value(source), m_SpecificInt(32)), m_SpecificInt(32)));
    return shifts_back ? source : nullptr;
  }
};

/// Computes the low bits of `value` in `type`, with narrow arithmetic where it can.
Value* narrow(IRBuilder<>& builder, Value* value, Type* type, unsigned depth = 0) {
  if (value->getType() == type)
    return value;
  if (auto* cast = dyn_cast<CastInst>(value); isa_and_nonnull<ZExtInst, SExtInst>(cast))
    return builder.CreateIntCast(cast->getOperand(0), type, isa<SExtInst>(cast));
  auto* operation = dyn_cast<BinaryOperator>(value);
  const bool is_wider = value->getType()->getIntegerBitWidth() > type->getIntegerBitWidth();
  if (is_wider && operation && depth < 3 &&
      (operation->isCommutative() || operation->getOpcode() == Instruction::Sub)) {
    Value* left = narrow(builder, operation->getOperand(0), type, depth + 1);
    Value* right = narrow(builder, operation->getOperand(1), type, depth + 1);
    return builder.CreateBinOp(operation->getOpcode(), left, right);
  }
  return builder.CreateSExtOrTrunc(value, type);
}

/// The one object that `pointer` can point into, through any phis and selects; otherwise null.
Value* sole_root(Value* pointer) {
  SmallPtrSet<Value*, 8> seen;
  SmallVector<Value*> pending{pointer};
  Value* root = nullptr;
  while (!pending.empty()) {
    Value* value = pending.pop_back_val();
    if (!seen.insert(value).second)
      continue;
    if (auto* address = dyn_cast<GEPOperator>(value))
      pending.push_back(address->getPointerOperand());
    else if (auto* phi = dyn_cast<PHINode>(value))
      append_range(pending, phi->incoming_values());
    else if (auto* select = dyn_cast<SelectInst>(value))
      pending.append({select->getTrueValue(), select->getFalseValue()});
    else if (root || !isa<Argument, AllocaInst, GlobalVariable>(value))
      return nullptr;
    else
      root = value;
  }
  return root;
}

class Splitter {
public:
  Splitter(Function& function, bool small_buffers)
      : layout_(function.getDataLayout()), small_buffers_(small_buffers) {
    for (Argument& parameter : function.args())
      ranks_.try_emplace(&parameter, ranks_.size());
    for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function))
      for (Instruction& instruction : *block)
        ranks_.try_emplace(&instruction, ranks_.size());
  }

  void split(Use& use) {
    Offset offset = offset_of(use.get());
    IRBuilder<> builder(cast<Instruction>(use.getUser()));
    auto displacement = static_cast<std::int64_t>(offset.constant);
    offset.constant = 0;
    if (AbsoluteValue(displacement) > largest_displacement && !offset.terms.empty()) {
      offset.constant = displacement - displacement % static_cast<std::int64_t>(offset.unit);
      displacement -= offset.constant;
    }
    Value* address = offset.root;
    if (!offset.terms.empty())
      address =
          builder.CreateGEP(builder.getIntNTy(8 * offset.unit), address, sum(builder, offset));
    if (displacement != 0)
      address = builder.CreatePtrAdd(address, builder.getInt64(displacement));
    use.set(address);
  }

private:
  Offset offset_of(Value* pointer) {
    SmallVector<GEPOperator*> steps;
    while (auto* address = dyn_cast<GEPOperator>(pointer)) {
      steps.push_back(address);
      pointer = address->getPointerOperand();
    }
    Offset offset;
    Value* merged_root = isa<PHINode, SelectInst>(pointer) ? sole_root(pointer) : nullptr;
    offset.root = merged_root ? merged_root : pointer;
    offset.bits = bits_for(offset.root);
    if (merged_root) {
      offset.unit = 1;
      offset.terms[merged_offset(*cast<Instruction>(pointer), offset.bits)] = 1;
    }
    for (GEPOperator* address : steps) {
      for (auto index = gep_type_begin(address); index != gep_type_end(address); ++index) {
        if (StructType* record = index.getStructTypeOrNull()) {
          const unsigned field = cast<ConstantInt>(index.getOperand())->getZExtValue();
          offset.constant += layout_.getStructLayout(record)->getElementOffset(field);
          continue;
        }
        const std::uint64_t scale = index.getSequentialElementStride(layout_);
        if (!isa<ConstantInt>(index.getOperand()))
          offset.unit = MinAlign(offset.unit, scale);
        offset.add(index.getOperand(), scale, 0);
      }
    }
    return offset;
  }

  [[nodiscard]] unsigned bits_for(const Value* root) const {
    if (isa<ConstantData, IntToPtrInst, ConstantExpr>(root))
      return 64;
    const bool is_local = root->getType()->getPointerAddressSpace() == frontend::local_space;
    return small_buffers_ || is_local || isa<AllocaInst>(root) ? 32 : 64;
  }

  /// The byte offset that stands for a phi or a select of pointers into one object.
  Value* merged_offset(Instruction& merge, unsigned bits) {
    if (Value* known = merged_.lookup(&merge))
      return known;
    Instruction* offset = merge.clone();
    offset->mutateType(IntegerType::get(merge.getContext(), bits));
    offset->insertBefore(merge.getIterator());
    merged_[&merge] = offset;
    const unsigned rank = ranks_.lookup(&merge);
    ranks_[offset] = rank;
    auto* phi = dyn_cast<PHINode>(offset);
    for (Use& input : drop_begin(offset->operands(), phi ? 0 : 1)) {
      BasicBlock* from = phi ? phi->getIncomingBlock(input) : nullptr;
      Offset own = offset_of(input.get());
      own.unit = 1;
      IRBuilder<> builder(from ? from->getTerminator() : offset);
      input.set(sum(builder, own));
    }
    return offset;
  }

  /// The offset in units. Terms that are defined earlier come first, so they can be hoisted.
  Value* sum(IRBuilder<>& builder, const Offset& offset) const {
    IntegerType* type = builder.getIntNTy(offset.bits);
    const auto in_units = [&](std::uint64_t bytes) {
      const std::int64_t units = static_cast<std::int64_t>(bytes) >> Log2_64(offset.unit);
      return ConstantInt::get(builder.getContext(), APInt(64, units).trunc(offset.bits));
    };
    SmallVector<std::pair<Value*, std::uint64_t>> terms(offset.terms.begin(), offset.terms.end());
    sort(terms, [&](const auto& first, const auto& second) {
      return ranks_.lookup(first.first) < ranks_.lookup(second.first);
    });
    Value* total = nullptr;
    for (const auto& [value, scale] : terms) {
      Value* term = narrow(builder, value, type);
      if (!in_units(scale)->isOne())
        term = builder.CreateMul(term, in_units(scale));
      total = total ? builder.CreateAdd(total, term) : term;
    }
    if (!total)
      return in_units(offset.constant);
    return offset.constant == 0 ? total : builder.CreateAdd(total, in_units(offset.constant));
  }

  const DataLayout& layout_;
  bool small_buffers_;
  DenseMap<const Value*, unsigned> ranks_;
  DenseMap<const Instruction*, Value*> merged_;
};

} // namespace

Use* address_operand(Instruction& instruction) {
  if (isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction))
    return &instruction.getOperandUse(0);
  return isa<StoreInst>(instruction) ? &instruction.getOperandUse(1) : nullptr;
}

void split_addresses(Function& function, bool small_buffers) {
  Splitter splitter(function, small_buffers);
  for (BasicBlock& block : function)
    for (Instruction& instruction : block)
      if (Use* address = address_operand(instruction))
        splitter.split(*address);
}

} // namespace headrace::transform
