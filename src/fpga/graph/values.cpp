#include "fpga/graph/values.h"

#include "fpga/graph/operations.h"
#include "frontend/primitives.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace headrace::fpga {

std::vector<Node> Values::finish_segment() {
  nodes_.clear();
  return std::exchange(builder, {}).finish();
}

bool Values::is_everywhere(const Instruction& instruction) const {
  return objects_.rooted_at(&instruction) || frontend::as_primitive(instruction);
}

NodeId Values::of(const Value& value) {
  if (const auto found = nodes_.find(&value); found != nodes_.end())
    return found->second;
  const NodeId node = make(value);
  define(value, node);
  return node;
}

NodeId Values::control(const std::string& name, std::uint32_t offset, unsigned width) {
  const auto [entry, is_new] = controls_.try_emplace(offset, kernel_.variables.size());
  if (is_new)
    kernel_.variables.push_back({name, width, offset});
  return builder.read(entry->second, width);
}

NodeId Values::make(const Value& value) {
  if (const Object* object = objects_.rooted_at(&value)) {
    const NodeId start = builder.constant(objects_.address_of(*object));
    if (object->kind != Object::Kind::buffer || !object->parameter)
      return start;
    const NodeId null = builder.constant(64, 0);
    const NodeId address = control(object->name, object->registers.offset, 64);
    return builder.select(builder.equal(address, null), null, start);
  }
  if (const auto* constant = dyn_cast<Constant>(&value))
    return make_constant(*constant);
  if (const auto* parameter = dyn_cast<llvm::Argument>(&value))
    return control(source_name(value), kernel_.registers.arguments.at(parameter->getArgNo()).offset,
                   evolution_.getDataLayout().getTypeSizeInBits(value.getType()));
  if (frontend::as_primitive(value))
    return make_query(value);

  const auto [variable, width, low, is_signed, known] = home_of(value);
  const NodeId kept = builder.read(variable, kernel_.variables[variable].width);
  const NodeId whole =
      builder.resize(builder.concat({builder.constant(low, 0), kept}), width, is_signed);
  if (!known)
    return whole;
  return builder.either(builder.both(whole, builder.constant(~known->Zero)),
                        builder.constant(known->One));
}

NodeId Values::make_constant(const Constant& constant) {
  if (const std::optional<APInt> bits = objects_.bits_of(constant))
    return builder.constant(*bits);
  std::optional<NodeId> node;
  if (const auto* expression = dyn_cast<ConstantExpr>(&constant)) {
    SmallVector<NodeId> operands;
    for (const Value* operand : expression->operand_values())
      operands.push_back(of(*operand));
    const unique_value instruction(expression->getAsInstruction());
    node = build_operation(builder, *cast<Instruction>(instruction.get()), operands,
                           evolution_.getDataLayout());
  }
  if (!node)
    throw InternalError("a constant has no value in hardware");
  return *node;
}

NodeId Values::make_query(const Value& call) {
  using frontend::Primitive;
  const auto [primitive, dimension] = *frontend::as_primitive(call);
  const FpgaRegisters& registers = kernel_.registers;
  const auto size = [&](const std::string& name, const std::array<std::uint32_t, 3>& offsets) {
    constexpr unsigned small_range_bits = 31;
    const NodeId bits = control(name + "xyz"[dimension], offsets[dimension], small_range_bits);
    return builder.resize(bits, 64);
  };
  switch (primitive) {
  case Primitive::global_size:
    return size("global_size_", registers.global_size);
  case Primitive::global_offset:
    return size("global_offset_", registers.global_offset);
  case Primitive::local_size:
    return size("local_size_", registers.local_size);
  case Primitive::group_count:
    return size("group_count_", registers.group_count);
  case Primitive::dimensions:
    return builder.resize(control("dimensions", registers.dimensions, 2), 64);
  default:
    throw InternalError("a work-item's query was left in the hardware");
  }
}

Values::Home Values::home_of(const Value& value) {
  if (const auto found = homes_.find(&value); found != homes_.end())
    return found->second;
  Home home{.variable = static_cast<unsigned>(kernel_.variables.size())};
  home.width = evolution_.getDataLayout().getTypeSizeInBits(value.getType());
  unsigned high = home.width;
  if (value.getType()->isIntegerTy()) {
    const SCEV* form = evolution_.getSCEV(const_cast<Value*>(&value));
    const unsigned unsigned_bits = evolution_.getUnsignedRange(form).getActiveBits();
    const unsigned signed_bits = evolution_.getSignedRange(form).getMinSignedBits();
    home.is_signed = signed_bits < unsigned_bits;
    high = std::max(std::min(signed_bits, unsigned_bits), 1U);
    home.low = std::min(evolution_.getMinTrailingZeros(form), high - 1);
  }
  kernel_.variables.push_back({source_name(value), high - home.low});
  return homes_[&value] = home;
}

void Values::keep(const Value& value, NodeId enable, NodeId node) {
  const Home home = home_of(value);
  const NodeId bits = builder.slice(node, home.low, kernel_.variables[home.variable].width);
  builder.effect(Op::write, home.variable, {enable, bits});
}

void Values::export_value(const Value& value) {
  const NodeId node = of(value);
  keep(value, builder.constant(1, 1), node);
  homes_[&value].known = builder.known(node);
}

} // namespace headrace::fpga
