#include "fpga/memory/objects.h"

#include "frontend/primitives.h"

#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <fmt/format.h>

using namespace llvm;

namespace headrace::fpga {
namespace {

/// More than any part holds, and than a simulator should be asked to.
constexpr std::uint64_t most_array_bytes = std::uint64_t{64} << 20;
/// A block RAM would be mostly empty.
constexpr std::uint64_t most_lut_ram_words = 128;

bool is_print_buffer(const Value& value) {
  const auto call = frontend::as_primitive(value);
  return call && call->primitive == frontend::Primitive::print_buffer;
}

bool may_point_into(const Value& pointer, const Object& object) {
  const unsigned space = pointer.getType()->getPointerAddressSpace();
  const bool is_in_space =
      space == frontend::private_space || space == object.root->getType()->getPointerAddressSpace();
  return is_in_space && (isa<GlobalVariable>(object.root) ||
                         PointerMayBeCaptured(object.root, /*ReturnCaptures=*/true));
}

} // namespace

unsigned access_bytes(const Instruction& access) {
  return access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
}

Objects::Objects(const Function& function, const ObjectFacts& facts, Kernel& kernel)
    : layout_(function.getDataLayout()) {
  find(function, facts, kernel);
  std::vector<Memory> shapes(objects_.size(), {.lane_bytes = line_bytes});
  for (const Instruction& access : instructions(function)) {
    if (!isa<LoadInst, StoreInst>(access))
      continue;
    const unsigned bytes = access_bytes(access);
    for (const Object* target : targets(access)) {
      Object& object = objects_[target - objects_.data()];
      Memory& shape = shapes[target - objects_.data()];
      if (object.bytes > most_array_bytes)
        throw SourceError(position_of(access.getDebugLoc()),
                          fmt::format("'{}' needs {} bytes on the chip, and the most is {}",
                                      object.name, object.bytes, most_array_bytes));
      (isa<LoadInst>(access) ? object.is_read : object.is_written) = true;
      shape.word_bytes = std::max<unsigned>(shape.word_bytes, PowerOf2Ceil(bytes));
      if (isa<StoreInst>(access))
        shape.lane_bytes = MinAlign(shape.lane_bytes, bytes);
    }
  }
  for (auto [object, shape] : zip(objects_, shapes)) {
    object.partition = facts.partitions.lookup(object.root->getName().split(".sroa").first);
    if ((object.is_read || object.is_written) && object.kind != Object::Kind::parameter)
      add_memories(object, shape, kernel);
  }
}

void Objects::find(const Function& function, const ObjectFacts& facts, const Kernel& kernel) {
  using Kind = Object::Kind;
  const auto add = [&](const Value& root, Kind kind, std::uint64_t bytes) -> Object& {
    numbers_[&root] = objects_.size();
    return objects_.emplace_back(
        Object{.root = &root, .kind = kind, .name = source_name(root), .bytes = bytes});
  };
  const std::vector<Parameter>& parameters = facts.request.kernel.parameters;
  for (const auto [number, parameter] : enumerate(parameters)) {
    const llvm::Argument& root = *function.getArg(number);
    if (!root.getType()->isPointerTy())
      continue;
    Object& object = parameter.kind == ParameterKind::local
                         ? add(root, Kind::local_array, facts.request.local_argument_bytes)
                     : parameter.kind == ParameterKind::value
                         ? add(root, Kind::parameter, parameter.size)
                         : add(root, Kind::buffer, 0);
    object.name = parameter.name;
    object.parameter = number;
    object.registers = kernel.registers.arguments[number];
  }
  for (const auto [number, bytes] : enumerate(facts.local_sizes))
    add(*function.getArg(parameters.size() + number), Kind::local_array, bytes);
  for (const GlobalVariable& table : function.getParent()->globals())
    if (table.hasInitializer())
      add(table, Kind::table, layout_.getTypeAllocSize(table.getValueType()));
  for (const Instruction& instruction : instructions(function)) {
    if (const auto* array = dyn_cast<AllocaInst>(&instruction)) {
      add(*array, Kind::private_array, *array->getAllocationSize(layout_));
    } else if (is_print_buffer(instruction)) {
      Object& object = add(instruction, Kind::buffer, 0);
      object.name = "printf";
      object.registers = *kernel.registers.print_buffer;
    }
  }
}

void Objects::add_memories(Object& object, Memory memory, Kernel& kernel) const {
  object.memory = kernel.memories.size();
  memory.name = object.name.empty() ? "kept" : object.name;
  memory.lane_bytes = std::min(memory.lane_bytes, memory.word_bytes);
  if (object.kind == Object::Kind::buffer) {
    memory.storage = Storage::streamed_buffer;
    memory.lane_bytes = 1;
    memory.buffer = object.registers;
    memory.is_constant =
        object.root->getType()->getPointerAddressSpace() == frontend::constant_space;
    kernel.memories.push_back(memory);
    return;
  }

  // Bits that choose a part of a word cannot also choose a bank.
  Partition& partition = object.partition;
  const unsigned word_shift = Log2_32(memory.word_bytes);
  const unsigned top_bit = std::max(partition.low_bit + partition.bits, word_shift);
  partition.low_bit = std::max(partition.low_bit, word_shift);
  partition.bits = top_bit - partition.low_bit;
  const std::uint64_t run = std::uint64_t{1} << (partition.low_bit - word_shift);
  memory.banks = 1U << partition.bits;
  memory.words = std::max<std::uint64_t>(divideCeil(object.bytes, 1ULL << top_bit) * run, 2);
  memory.storage = partition.is_complete                ? Storage::registers
                   : memory.words <= most_lut_ram_words ? Storage::lut_ram
                                                        : Storage::block_ram;

  std::optional<APInt> image;
  if (const auto* table = dyn_cast<GlobalVariable>(object.root)) {
    image = bits_of(*table->getInitializer());
    if (!image)
      throw InternalError(fmt::format("the table '{}' has no value in hardware", object.name));
    image = image->zext(memory.banks * memory.words * memory.word_bits());
  }
  for (; memory.bank < memory.banks; ++memory.bank) {
    Memory& bank = kernel.memories.emplace_back(memory);
    for (std::uint64_t word = 0; image && word < memory.words; ++word) {
      const std::uint64_t place = (word / run * memory.banks + memory.bank) * run + word % run;
      bank.contents.push_back(image->extractBits(memory.word_bits(), place * memory.word_bits()));
    }
  }
}

const Object* Objects::rooted_at(const Value* root) const {
  const auto found = numbers_.find(root);
  return found == numbers_.end() ? nullptr : &objects_[found->second];
}

APInt Objects::address_of(const Object& object) const {
  return APInt(64, &object - objects_.data() + 1) << buffer_offset_bits;
}

SmallVector<const Object*, 2> Objects::targets(const Instruction& access) const {
  const Value* pointer = getLoadStorePointerOperand(&access);
  SmallVector<const Value*> roots;
  getUnderlyingObjects(pointer, roots, nullptr, /*MaxLookup=*/0);
  const bool is_unknown = any_of(roots, [&](const Value* root) {
    return !rooted_at(root) && !isa<ConstantPointerNull, UndefValue>(root);
  });
  SmallVector<const Object*, 2> found;
  for (const Object& object : objects_) {
    const bool is_constant =
        object.kind == Object::Kind::table || object.kind == Object::Kind::parameter;
    if (is_constant && isa<StoreInst>(access))
      continue;
    if (is_contained(roots, object.root) || (is_unknown && may_point_into(*pointer, object)))
      found.push_back(&object);
  }
  return found;
}

std::optional<APInt> Objects::bits_of(const Constant& constant) const {
  Type* type = constant.getType();
  if (const auto* integer = dyn_cast<ConstantInt>(&constant); integer && !type->isVectorTy())
    return integer->getValue();
  if (const auto* real = dyn_cast<ConstantFP>(&constant); real && !type->isVectorTy())
    return real->getValue().bitcastToAPInt();
  APInt bits(layout_.getTypeSizeInBits(type), 0);
  if (isa<UndefValue>(constant) || constant.isNullValue())
    return bits;
  if (type->isPointerTy()) {
    const Value* root = constant.stripAndAccumulateConstantOffsets(layout_, bits, true);
    if (const Object* object = rooted_at(root))
      return address_of(*object) + bits;
    return isa<ConstantPointerNull>(root) ? std::optional(bits) : std::nullopt;
  }
  if (isa<ConstantExpr>(constant)) {
    const std::optional<APInt> source = isa<PtrToIntOperator>(constant)
                                            ? bits_of(*cast<Constant>(constant.getOperand(0)))
                                            : std::nullopt;
    return source ? std::optional(source->zextOrTrunc(bits.getBitWidth())) : std::nullopt;
  }
  auto* record = dyn_cast<StructType>(type);
  for (unsigned index = 0; const Constant* element = constant.getAggregateElement(index); ++index) {
    const std::optional<APInt> own = bits_of(*element);
    if (!own)
      return std::nullopt;
    bits.insertBits(*own, record ? layout_.getStructLayout(record)->getElementOffsetInBits(index)
                                 : index * layout_.getTypeAllocSizeInBits(element->getType()));
  }
  return bits;
}

} // namespace headrace::fpga
