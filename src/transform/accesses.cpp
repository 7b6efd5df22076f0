#include "transform/accesses.h"

#include "transform/buffer_alias.h"
#include "transform/split_addresses.h"

using namespace llvm;

namespace headrace::transform {
namespace {

constexpr std::int64_t longest_row = 64;    // Bytes of one lane's members.
constexpr std::int64_t longest_stride = 32; // Elements.
constexpr std::int64_t stride_per_member = 8;
constexpr unsigned most_open_groups = 16;

Access single_access(const Instruction& instruction) {
  const Value* base = getLoadStorePointerOperand(&instruction);
  std::int64_t offset = 0;
  if (const auto* step = dyn_cast<GetElementPtrInst>(base); step && step->hasAllConstantIndices()) {
    APInt bytes(64, 0);
    step->accumulateConstantOffset(instruction.getDataLayout(), bytes);
    offset = bytes.getSExtValue();
    base = step->getPointerOperand();
  }
  const std::int64_t size =
      instruction.getDataLayout().getTypeStoreSize(getLoadStoreType(&instruction));
  return {.base = base, .size = size, .members = {{&instruction, offset}}, .place = &instruction};
}

/// The one term of an index that differs between lanes, if it is `id ^ distance` for an aligned id.
const Instruction* find_exchange(const Access& access, const Shapes& shapes) {
  const auto* address = dyn_cast<GetElementPtrInst>(access.base);
  const auto is_flat = [&](const Value* value) { return shapes.of(value).lane == 0; };
  if (!address || shapes.of(address).lane || !is_flat(address->getPointerOperand()) ||
      !address->getSourceElementType()->isIntegerTy(8 * access.size))
    return nullptr;
  for (const auto* term = dyn_cast<BinaryOperator>(address->getOperand(1)); term;) {
    const bool first_is_flat = is_flat(term->getOperand(0));
    const Value* other = term->getOperand(first_is_flat ? 1 : 0);
    if (!first_is_flat && !is_flat(term->getOperand(1)))
      break;
    const Shape id = shapes.of(other);
    if (term->getOpcode() == Instruction::Xor)
      return id.lane == 1 && id.zeros >= Log2_32(shapes.tiling().lanes) ? term : nullptr;
    term = term->getOpcode() == Instruction::Add ? dyn_cast<BinaryOperator>(other) : nullptr;
  }
  return nullptr;
}

std::optional<Pattern> simple_pattern(const Access& access) {
  if (access.exchange)
    return Pattern::exchanged;
  if (access.shape.lane == 0)
    return Pattern::uniform;
  if (access.shape.lane == access.size)
    return Pattern::consecutive;
  if (access.shape.lane == -access.size)
    return Pattern::reversed;
  return std::nullopt;
}

/// The stride in elements, if it is short enough for whole vectors to be of use.
std::optional<std::int64_t> short_stride(const Access& access) {
  const std::int64_t step = access.shape.lane.value_or(0);
  if (step > access.size && step % access.size == 0 && step / access.size <= longest_stride)
    return step / access.size;
  return std::nullopt;
}

bool joins(Access& group, const Access& access) {
  const Access::Member member = access.members.front();
  const std::int64_t low = std::min(group.members.front().offset, member.offset);
  const std::int64_t high = std::max(group.members.back().offset, member.offset);
  const std::int64_t room = short_stride(group) ? *group.shape.lane : longest_row;
  auto* position = partition_point(
      group.members, [&](const Access::Member& each) { return each.offset < member.offset; });
  if (group.base != access.base || group.size != access.size ||
      group.is_store() != access.is_store() || high - low + access.size > room ||
      (member.offset - group.members.front().offset) % access.size != 0 ||
      (position != group.members.end() && position->offset == member.offset))
    return false;
  group.members.insert(position, member);
  if (group.is_store())
    group.place = access.place;
  return true;
}

/// Whether the members of `group` must not move across `instruction`.
bool conflicts(const Access& group, const Instruction& instruction) {
  if (!(group.is_store() ? instruction.mayReadOrWriteMemory() : instruction.mayWriteToMemory()))
    return false;
  const Use* address = address_operand(const_cast<Instruction&>(instruction));
  return !address || instruction.isAtomic() || !are_apart(address->get(), group.base);
}

/// Cuts a group that is not strided into rows of 2, 4, 8... neighbours, and single members.
void add_rows(std::vector<Access>& accesses, const Access& group, unsigned lanes) {
  for (ArrayRef<Access::Member> rest = group.members; !rest.empty();) {
    unsigned length = 1;
    while (length < std::min<size_t>(rest.size(), lanes) &&
           rest[length].offset == rest.front().offset + length * group.size)
      ++length;
    length = length * group.size >= 8 || !group.is_store() ? std::bit_floor(length) : 1;
    Access& row = accesses.emplace_back(group);
    row.members.assign(rest.begin(), rest.begin() + length);
    row.pattern = length > 1 ? Pattern::transposed : Pattern::scattered;
    if (row.is_guessed)
      row.shape = {};
    row.is_guessed = false;
    rest = rest.drop_front(length);
  }
}

void add_group(std::vector<Access>& accesses, Access group, unsigned lanes) {
  const auto stride = short_stride(group);
  if (stride && *stride <= stride_per_member * static_cast<std::int64_t>(group.members.size())) {
    group.pattern = Pattern::strided;
    accesses.push_back(std::move(group));
  } else {
    add_rows(accesses, group, lanes);
  }
}

bool can_group(const Instruction& instruction) {
  const Type* type = getLoadStoreType(&instruction);
  return !instruction.isVolatile() && (type->isIntegerTy() || type->isFloatingPointTy()) &&
         isPowerOf2_64(type->getPrimitiveSizeInBits()) && type->getPrimitiveSizeInBits() >= 8;
}

} // namespace

std::vector<Access> find_accesses(const BasicBlock& block, const Shapes& shapes,
                                  LikelyShapes& likely) {
  std::vector<Access> accesses;
  std::vector<Access> open;
  const auto close_if = [&](function_ref<bool(const Access&)> is_done) {
    for (Access& group : std::exchange(open, {}))
      is_done(group) ? add_group(accesses, std::move(group), shapes.tiling().lanes)
                     : open.push_back(std::move(group));
  };

  for (const Instruction& instruction : block) {
    std::optional<Access> access;
    if (isa<LoadInst, StoreInst>(instruction) && !instruction.isAtomic()) {
      access = single_access(instruction);
      access->shape = likely.of(access->base);
      access->exchange = find_exchange(*access, shapes);
      access->is_guessed = !access->exchange && !shapes.of(access->base).lane;
    }
    const auto pattern = access ? simple_pattern(*access) : std::nullopt;
    const bool groups = access && !pattern && can_group(instruction);
    const auto joined =
        groups ? find_if(open, [&](Access& group) { return joins(group, *access); }) : open.end();
    const Instruction* own = joined == open.end() ? nullptr : joined->place;
    close_if(
        [&](const Access& group) { return group.place != own && conflicts(group, instruction); });

    if (groups && !own) {
      if (open.size() == most_open_groups)
        close_if(
            [oldest = open.front().place](const Access& group) { return group.place == oldest; });
      open.push_back(*access);
    } else if (access && !groups) {
      access->pattern = pattern.value_or(Pattern::scattered);
      access->is_guessed &= pattern.has_value();
      accesses.push_back(*access);
    }
  }
  close_if([](const Access&) { return true; });
  return accesses;
}

} // namespace headrace::transform
