#include "fpga/prepare/loop_hints.h"

#include "fpga/messages.h"
#include "transform/regions.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include <fmt/format.h>

using namespace llvm;

namespace headrace::fpga {
namespace {

constexpr const char* number_property = "headrace.number";
constexpr StringLiteral groups_property = "headrace.groups";

std::optional<std::uint64_t> integer_of(const MDNode* property, unsigned operand) {
  if (!property || operand >= property->getNumOperands())
    return std::nullopt;
  const auto* value = mdconst::dyn_extract<ConstantInt>(property->getOperand(operand));
  return value ? std::optional(value->getZExtValue()) : std::nullopt;
}

/// The text that a property ends with, after its name.
StringRef text_of(const MDNode* property) {
  if (!property || property->getNumOperands() < 2)
    return "";
  const auto* text = dyn_cast<MDString>(property->operands().back());
  return text ? text->getString() : "";
}

const DILocation* start_of(const Loop& loop) {
  if (const MDNode* id = loop.getLoopID())
    for (const MDOperand& operand : id->operands())
      if (const auto* location = dyn_cast<DILocation>(operand))
        return location;
  return nullptr;
}

SmallVector<const MDTuple*> properties_of(const Loop& loop) {
  SmallVector<const MDTuple*> properties;
  const MDNode* id = loop.getLoopID();
  for (const MDOperand& operand : id ? id->operands().drop_front() : ArrayRef<MDOperand>())
    if (const auto* property = dyn_cast<MDTuple>(operand);
        property && property->getNumOperands() > 0)
      properties.push_back(property);
  return properties;
}

bool is_named(const MDTuple* property, StringRef name) {
  return property->getOperand(0).equalsStr(name);
}

KernelLoop describe_own_loop(const Loop& loop) {
  SourcePosition position;
  for (const BasicBlock* block : loop.blocks())
    for (const Instruction& instruction : *block)
      if (position.line == 0)
        position = position_of(instruction.getDebugLoc());
  const RangeLoop kind = range_loop(loop);
  const std::string name = kind == RangeLoop::groups       ? "Groups"
                           : kind == RangeLoop::work_items ? "Work-items"
                                                           : "Built-in loop";
  return {
      .report = {.name = fmt::format("{} at line {}", name, position.line), .position = position},
      .is_range = kind != RangeLoop::none};
}

} // namespace

std::vector<KernelLoop> list_source_loops(Function& kernel) {
  const DominatorTree dominators(kernel);
  const LoopInfo loops(dominators);
  std::vector<KernelLoop> list;
  DenseMap<const Loop*, unsigned> children;
  for (BasicBlock& block : kernel) {
    Loop* loop = loops.getLoopFor(&block);
    if (!loops.isLoopHeader(&block) || !start_of(*loop))
      continue;
    const Loop* outer = loop->getParentLoop();
    while (outer && !source_number(*outer))
      outer = outer->getParentLoop();

    KernelLoop entry{
        .report = {.name = text_of(findOptionMDForLoop(loop, "headrace.name")).str(),
                   .position = position_of(start_of(*loop)),
                   .form = FpgaLoop::Form::unrolled,
                   .target_ii = asked_ii(*loop).value_or(1),
                   .trips = integer_of(findOptionMDForLoop(loop, "headrace.trips"), 2)}};
    entry.is_hinted = asked_ii(*loop).has_value();
    const unsigned ordinal = ++children[outer];
    if (entry.report.name.empty())
      entry.report.name =
          outer ? fmt::format("{}.{}", list[*source_number(*outer)].report.name, ordinal)
                : fmt::format("Loop {}", ordinal);
    addStringMetadataToLoop(loop, number_property, list.size());
    list.push_back(std::move(entry));
  }
  return list;
}

DenseMap<const Loop*, unsigned> list_final_loops(const LoopInfo& loops, ScalarEvolution& evolution,
                                                 std::vector<KernelLoop>& list) {
  DenseMap<const Loop*, unsigned> numbers;
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    const std::optional<unsigned> source = source_number(*loop);
    KernelLoop entry = source ? list[*source] : describe_own_loop(*loop);
    // Unrolling makes copies of the loops inside, and of what is left over.
    const bool is_first = source && entry.report.form == FpgaLoop::Form::unrolled;
    entry.report.form = FpgaLoop::Form::sequential;
    if (const auto hinted = integer_of(findOptionMDForLoop(loop, "headrace.trips"), 2))
      entry.report.trips = hinted;
    if (const unsigned trips = evolution.getSmallConstantTripCount(loop))
      entry.report.trips = trips;
    if (loop->getParentLoop())
      entry.parent = numbers.at(loop->getParentLoop());
    numbers[loop] = is_first ? *source : list.size();
    (is_first ? list[*source] : list.emplace_back()) = std::move(entry);
  }
  return numbers;
}

std::optional<unsigned> source_number(const Loop& loop) {
  return integer_of(findOptionMDForLoop(&loop, number_property), 1);
}

std::optional<unsigned> asked_ii(const Loop& loop) {
  const MDNode* property = findOptionMDForLoop(&loop, "headrace.pipeline");
  if (!property)
    return std::nullopt;
  return std::max<std::uint64_t>(integer_of(property, 1).value_or(1), 1);
}

std::optional<unsigned> asked_distance(const Loop& loop, StringRef array) {
  for (const MDTuple* property : properties_of(loop)) {
    if (!text_of(property).empty() && text_of(property) != array)
      continue;
    if (is_named(property, "headrace.independent"))
      return no_dependence;
    if (is_named(property, "headrace.distance"))
      return std::max<std::uint64_t>(integer_of(property, 1).value_or(1), 1);
  }
  return std::nullopt;
}

SmallVector<StringRef> arrays_in_hints(const Loop& loop) {
  SmallVector<StringRef> arrays;
  for (const MDTuple* property : properties_of(loop))
    if (is_named(property, "headrace.independent") || is_named(property, "headrace.distance"))
      if (!text_of(property).empty())
        arrays.push_back(text_of(property));
  return arrays;
}

void scale_hints(Loop& loop, unsigned count) {
  LLVMContext& context = loop.getHeader()->getContext();
  SmallVector<MDNode*> scaled;
  for (const MDTuple* property : properties_of(loop)) {
    if (!is_named(property, "headrace.distance") && !is_named(property, "headrace.trips"))
      continue;
    SmallVector<Metadata*> operands(property->operands());
    for (Metadata*& operand : operands)
      if (const auto* number = mdconst::dyn_extract<ConstantInt>(operand))
        operand = ConstantAsMetadata::get(
            ConstantInt::get(number->getType(), number->getZExtValue() / count));
    scaled.push_back(MDNode::get(context, operands));
  }
  loop.setLoopID(makePostTransformationMetadata(context, loop.getLoopID(),
                                                {"headrace.distance", "headrace.trips"}, scaled));
}

RangeLoop range_loop(const Loop& loop) {
  if (findOptionMDForLoop(&loop, transform::tile_loop_property))
    return RangeLoop::work_items;
  return findOptionMDForLoop(&loop, groups_property) ? RangeLoop::groups : RangeLoop::none;
}

MDNode* range_loop_id(LLVMContext& context, RangeLoop kind) {
  const StringRef name =
      kind == RangeLoop::groups ? groups_property : transform::tile_loop_property;
  return makePostTransformationMetadata(context, nullptr, {},
                                        {MDNode::get(context, MDString::get(context, name))});
}

} // namespace headrace::fpga
