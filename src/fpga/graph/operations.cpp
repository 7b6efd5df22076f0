#include "fpga/graph/operations.h"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace headrace::fpga {
namespace {

NodeId compare(Builder& builder, CmpInst::Predicate predicate, NodeId first, NodeId second) {
  if (predicate == CmpInst::ICMP_EQ)
    return builder.equal(first, second);
  if (ICmpInst::isLT(predicate))
    return builder.less(first, second, CmpInst::isSigned(predicate));
  if (ICmpInst::isGT(predicate))
    return builder.less(second, first, CmpInst::isSigned(predicate));
  return builder.bit_not(compare(builder, CmpInst::getInversePredicate(predicate), first, second));
}

NodeId reverse_pieces(Builder& builder, NodeId value, unsigned piece) {
  SmallVector<NodeId> parts;
  for (unsigned high = builder.width(value); high != 0; high -= piece)
    parts.push_back(builder.slice(value, high - piece, piece));
  return builder.concat(parts);
}

/// Of a value that is not 0, and whose width is a power of two.
NodeId leading_zeros_by_halves(Builder& builder, NodeId value) {
  const unsigned half = builder.width(value) / 2;
  if (half == 0)
    return builder.constant(0, 0);
  const NodeId high = builder.slice(value, half, half);
  const NodeId is_clear = builder.equal(high, builder.constant(half, 0));
  const NodeId of_low = leading_zeros_by_halves(builder, builder.slice(value, 0, half));
  const NodeId of_high = leading_zeros_by_halves(builder, high);
  return builder.concat({builder.select(is_clear, of_low, of_high), is_clear});
}

NodeId leading_zeros(Builder& builder, NodeId value) {
  const unsigned bits = builder.width(value);
  const unsigned padding = NextPowerOf2(bits) - bits;
  const NodeId padded = builder.concat({builder.constant(APInt::getAllOnes(padding)), value});
  return builder.resize(leading_zeros_by_halves(builder, padded), bits);
}

NodeId count_ones(Builder& builder, NodeId value, unsigned width) {
  const unsigned bits = builder.width(value);
  if (bits == 1)
    return builder.resize(value, width);
  const NodeId low = count_ones(builder, builder.slice(value, 0, bits / 2), width);
  return builder.add(low,
                     count_ones(builder, builder.slice(value, bits / 2, bits - bits / 2), width));
}

std::optional<NodeId> funnel_shift(Builder& builder, ArrayRef<NodeId> operands, bool is_left) {
  const unsigned bits = builder.width(operands[0]);
  NodeId amount = builder.slice(operands[2], 0, Log2_32(bits));
  if (const auto fixed = builder.as_constant(operands[2]))
    amount = builder.constant(bits, fixed->urem(bits));
  else if (!isPowerOf2_32(bits))
    return std::nullopt;
  const NodeId pair = builder.concat({operands[1], operands[0]});
  return builder.slice(builder.shift(is_left ? Op::shift_left : Op::shift_right, pair, amount),
                       is_left ? bits : 0, bits);
}

NodeId arithmetic(Builder& builder, unsigned opcode, NodeId first, NodeId second) {
  return opcode == Instruction::Add   ? builder.add(first, second)
         : opcode == Instruction::Sub ? builder.subtract(first, second)
                                      : builder.multiply(first, second, builder.width(first));
}

/// An operation that saturates, or that also says whether it overflowed.
NodeId checked(Builder& builder, const BinaryOpIntrinsic& call, ArrayRef<NodeId> operands) {
  const unsigned bits = builder.width(operands[0]);
  const bool is_signed = call.isSigned();
  const unsigned wide = call.getBinaryOp() == Instruction::Mul ? 2 * bits : bits + 1;
  const NodeId exact =
      arithmetic(builder, call.getBinaryOp(), builder.resize(operands[0], wide, is_signed),
                 builder.resize(operands[1], wide, is_signed));
  const NodeId result = builder.slice(exact, 0, bits);
  const NodeId beyond = builder.slice(exact, bits, wide - bits);
  const NodeId fill = is_signed ? builder.top_bit(result) : builder.constant(1, 0);
  const NodeId fits = builder.equal(beyond, builder.spread(fill, wide - bits));
  if (auto* pair = dyn_cast<StructType>(call.getType())) {
    const StructLayout& layout = *call.getDataLayout().getStructLayout(pair);
    const NodeId padded = builder.resize(result, layout.getElementOffsetInBits(1));
    return builder.resize(builder.concat({padded, builder.bit_not(fits)}), layout.getSizeInBits());
  }
  const NodeId limit =
      is_signed
          ? builder.select(builder.top_bit(exact), builder.constant(APInt::getSignedMinValue(bits)),
                           builder.constant(APInt::getSignedMaxValue(bits)))
          : builder.spread(builder.constant(1, call.getBinaryOp() == Instruction::Add), bits);
  return builder.select(fits, result, limit);
}

std::optional<NodeId> build_intrinsic(Builder& builder, const IntrinsicInst& call,
                                      ArrayRef<NodeId> operands) {
  if (operands.empty())
    return std::nullopt;
  const NodeId value = operands[0];
  const unsigned bits = builder.width(value);
  if (const auto* extreme = dyn_cast<MinMaxIntrinsic>(&call))
    return builder.select(compare(builder, extreme->getPredicate(), value, operands[1]), value,
                          operands[1]);
  if (const auto* operation = dyn_cast<BinaryOpIntrinsic>(&call))
    return checked(builder, *operation, operands);
  if (const auto* order = dyn_cast<CmpIntrinsic>(&call)) {
    const NodeId differ = builder.bit_not(builder.equal(value, operands[1]));
    const NodeId sign = builder.less(value, operands[1], order->isSigned());
    return builder.resize(builder.concat({differ, sign}), call.getType()->getIntegerBitWidth(),
                          true);
  }
  switch (call.getIntrinsicID()) {
  case Intrinsic::abs:
    return builder.select(builder.top_bit(value),
                          builder.subtract(builder.constant(bits, 0), value), value);
  case Intrinsic::ctlz:
    return leading_zeros(builder, value);
  case Intrinsic::cttz:
    return leading_zeros(builder, reverse_pieces(builder, value, 1));
  case Intrinsic::ctpop:
    return count_ones(builder, value, bits);
  case Intrinsic::bswap:
    return reverse_pieces(builder, value, 8);
  case Intrinsic::bitreverse:
    return reverse_pieces(builder, value, 1);
  case Intrinsic::fshl:
  case Intrinsic::fshr:
    return funnel_shift(builder, operands, call.getIntrinsicID() == Intrinsic::fshl);
  default:
    return std::nullopt;
  }
}

NodeId element_address(Builder& builder, const GetElementPtrInst& address,
                       ArrayRef<NodeId> operands, const DataLayout& layout) {
  const unsigned bits = builder.width(operands[0]);
  NodeId sum = operands[0];
  auto step = gep_type_begin(address);
  for (const NodeId index : operands.drop_front()) {
    if (StructType* record = step.getStructTypeOrNull()) {
      const unsigned field = builder.as_constant(index)->getZExtValue();
      sum = builder.add(
          sum, builder.constant(bits, layout.getStructLayout(record)->getElementOffset(field)));
    } else {
      const NodeId stride = builder.constant(bits, step.getSequentialElementStride(layout));
      sum = builder.add(sum, builder.multiply(builder.resize(index, bits, true), stride, bits));
    }
    ++step;
  }
  return sum;
}

unsigned field_offset(const Instruction& user, ArrayRef<unsigned> indices) {
  Type* index_type = Type::getInt32Ty(user.getContext());
  SmallVector<Value*> path{ConstantInt::get(index_type, 0)};
  for (const unsigned index : indices)
    path.push_back(ConstantInt::get(index_type, index));
  return 8 * user.getDataLayout().getIndexedOffsetInType(user.getOperand(0)->getType(), path);
}

} // namespace

std::optional<NodeId> build_operation(Builder& builder, const Instruction& instruction,
                                      ArrayRef<NodeId> operands, const DataLayout& layout) {
  if (!instruction.getType()->isSized())
    return std::nullopt;
  const unsigned bits = layout.getTypeSizeInBits(instruction.getType());
  switch (instruction.getOpcode()) {
  case Instruction::Add:
  case Instruction::Sub:
  case Instruction::Mul:
    return arithmetic(builder, instruction.getOpcode(), operands[0], operands[1]);
  case Instruction::And:
    return builder.both(operands[0], operands[1]);
  case Instruction::Or:
    return builder.either(operands[0], operands[1]);
  case Instruction::Xor:
    return builder.bitwise(Op::bit_xor, operands[0], operands[1]);
  case Instruction::Shl:
    return builder.shift(Op::shift_left, operands[0], operands[1]);
  case Instruction::LShr:
    return builder.shift(Op::shift_right, operands[0], operands[1]);
  case Instruction::AShr:
    return builder.shift(Op::shift_right_signed, operands[0], operands[1]);
  case Instruction::ICmp:
    return compare(builder, cast<ICmpInst>(instruction).getPredicate(), operands[0], operands[1]);
  case Instruction::Select:
    return builder.select(operands[0], operands[1], operands[2]);
  case Instruction::Trunc:
  case Instruction::ZExt:
  case Instruction::SExt:
  case Instruction::BitCast:
  case Instruction::PtrToInt:
  case Instruction::IntToPtr:
  case Instruction::AddrSpaceCast:
  case Instruction::Freeze:
    return builder.resize(operands[0], bits, isa<SExtInst>(instruction));
  case Instruction::GetElementPtr:
    return element_address(builder, cast<GetElementPtrInst>(instruction), operands, layout);
  case Instruction::ExtractElement: // Of an argument; other vectors have been split.
    return builder.slice(
        builder.shift(Op::shift_right, operands[0],
                      builder.multiply(operands[1], builder.constant(32, bits), 32)),
        0, bits);
  case Instruction::ExtractValue:
    return builder.slice(
        operands[0], field_offset(instruction, cast<ExtractValueInst>(instruction).getIndices()),
        bits);
  case Instruction::InsertValue: {
    const unsigned low = field_offset(instruction, cast<InsertValueInst>(instruction).getIndices());
    const unsigned high = low + builder.width(operands[1]);
    return builder.concat({builder.slice(operands[0], 0, low), operands[1],
                           builder.slice(operands[0], high, bits - high)});
  }
  default:
    const auto* call = dyn_cast<IntrinsicInst>(&instruction);
    return call ? build_intrinsic(builder, *call, operands) : std::nullopt;
  }
}

StringRef operation_name(const Instruction& instruction) {
  if (const auto* call = dyn_cast<IntrinsicInst>(&instruction)) {
    if (const auto* extreme = dyn_cast<MinMaxIntrinsic>(call))
      return ICmpInst::isLT(extreme->getPredicate()) ? "min" : "max";
    return Intrinsic::getBaseName(call->getIntrinsicID()).split('.').second;
  }
  if (instruction.isIntDivRem())
    return "divide";
  if (instruction.isShift())
    return "shift";
  switch (instruction.getOpcode()) {
  case Instruction::FAdd:
    return "float add";
  case Instruction::FSub:
    return "float subtract";
  case Instruction::FMul:
    return "float multiply";
  case Instruction::FDiv:
    return "float divide";
  case Instruction::FCmp:
    return "float compare";
  case Instruction::Sub:
    return "subtract";
  case Instruction::Mul:
    return "multiply";
  case Instruction::ICmp:
    return "compare";
  case Instruction::GetElementPtr:
    return "address";
  case Instruction::PHI:
    return "select";
  case Instruction::Br:
    return "branch";
  case Instruction::Call:
    return "pipe access";
  default:
    return instruction.isCast() ? "convert" : instruction.getOpcodeName();
  }
}

} // namespace headrace::fpga
