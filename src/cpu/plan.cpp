#include "cpu/plan.h"

#include "cpu/remarks.h"
#include "transform/operations.h"
#include "transform/private_memory.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;
using namespace headrace::transform;

namespace headrace::cpu {
namespace {

constexpr std::int64_t most_private_bytes = 1 << 20; // For each lane.
constexpr unsigned most_parts = 16;
constexpr std::uint64_t most_instructions = 3000; // In a tile of several parts.
constexpr std::uint64_t fewest_tiles = 16;        // That keep the threads busy.

class Planner {
public:
  Planner(const WorkItem& item, LlvmPasses& passes, const PlanInputs& inputs)
      : item_(item), inputs_(inputs), request_(inputs.request), facts_(request_.facts),
        loop_facts_(request_.tuned
                        ? find_loop_facts(*item.function, passes, inputs.processor.memory)
                        : LoopFacts()),
        tree_(*item.function) {}

  Plan choose() const {
    Plan plan{.obstacle = find_obstacle()};
    if (!plan.obstacle)
      choose_tiling(plan);
    plan.widening.group = group_facts(plan.widening.tiling);
    plan.widening.memory = inputs_.processor.memory;
    plan.widening.copies_for_full_masks = request_.tuned;
    if (!plan.obstacle) {
      const Shapes shapes = shapes_for(plan.widening.tiling);
      plan.obstacle = find_value_without_vector(shapes);
      plan.remarks = remark_on(tree_, shapes, plan.loops);
    }
    if (plan.obstacle)
      plan = {.widening = {.group = group_facts({})}, .obstacle = plan.obstacle};
    return plan;
  }

private:
  /// The work-items that one call of the widened function may be given, if that is known.
  [[nodiscard]] LaunchFacts::Known extent(unsigned dimension) const {
    return inputs_.sees_groups ? facts_.local_size[dimension] : facts_.global_size[dimension];
  }

  [[nodiscard]] GroupFacts group_facts(const Tiling& tiling) const {
    GroupFacts group;
    for (const auto [dimension, tile] : enumerate(tiling.tile())) {
      const LaunchFacts::Known size = extent(dimension);
      if (size && (inputs_.sees_groups || *size == 1))
        group.size[dimension] = group.size_divisor[dimension] = *size;
      else if (size && *size % tile == 0)
        group.size_divisor[dimension] = tile;
      if (const auto offset = facts_.global_offset[dimension])
        group.origin_divisor[dimension] = std::gcd(group.size_divisor[dimension], *offset);
    }
    return group;
  }

  [[nodiscard]] Shapes shapes_for(const Tiling& tiling) const {
    return {item_, tree_, tiling, group_facts(tiling)};
  }

  [[nodiscard]] std::optional<Remark> find_obstacle() const {
    if (request_.simd_width == 1)
      return Remark{.text = "HEADRACE_SIMD_WIDTH is 1"};
    if (inputs_.obstacle)
      return inputs_.obstacle;
    if (extent(0) == 1 && extent(1) == 1 && extent(2) == 1)
      return Remark{.text = "each of its groups has one work-item"};
    std::int64_t private_bytes = 0;
    for (const Instruction& instruction : item_.function->getEntryBlock())
      if (const auto* variable = dyn_cast<AllocaInst>(&instruction))
        private_bytes += private_layout(*variable).bytes;
    if (private_bytes > most_private_bytes)
      return Remark{.text = "each work-item has more than 1 MiB of private memory"};
    return std::nullopt;
  }

  [[nodiscard]] std::optional<Remark> find_value_without_vector(const Shapes& shapes) const {
    for (const Instruction& instruction : instructions(*item_.function))
      if (!shapes.of(&instruction).lane && !has_vector_form(instruction))
        return remark_at(instruction.getDebugLoc(), "this operation has no vector form");
    return std::nullopt;
  }

  /// The lanes that fill one register with the widest type that the kernel mostly computes in.
  [[nodiscard]] unsigned natural_lanes() const {
    const auto count = [&](bool (Type::*is_kind)() const) {
      return count_if(instructions(*item_.function),
                      [&](const Instruction& each) { return (each.getType()->*is_kind)(); });
    };
    const bool is_double = count(&Type::isDoubleTy) > count(&Type::isFloatTy);
    return inputs_.processor.vector_bits / (is_double ? 64 : 32);
  }

  /// Twice as many lanes may suit a kernel that computes in 8 or 16 bits.
  [[nodiscard]] SmallVector<unsigned, 2> lane_counts() const {
    const auto is_narrow = [](const Instruction& each) {
      const Type* type = each.getType();
      return !isa<LoadInst, CastInst>(each) && (type->isIntegerTy(8) || type->isIntegerTy(16));
    };
    if (request_.tuned && any_of(instructions(*item_.function), is_narrow))
      return {natural_lanes(), 2 * natural_lanes()};
    return {natural_lanes()};
  }

  [[nodiscard]] SmallVector<unsigned, 3> dimensions_in_use() const {
    SmallVector<unsigned, 3> used;
    for (unsigned dimension = 0; dimension < 3; ++dimension) {
      const bool is_read =
          !item_.local_id(dimension)->use_empty() || !item_.global_id(dimension)->use_empty();
      // Where the size of a group is unknown, only its first dimension is likely to be long.
      const bool is_long = extent(dimension) ? *extent(dimension) > 1
                                             : dimension == 0 || (is_read && !inputs_.sees_groups);
      if (is_long && (is_read || extent(dimension)))
        used.push_back(dimension);
    }
    return used.empty() ? SmallVector<unsigned, 3>{0} : used;
  }

  [[nodiscard]] std::vector<Tiling> candidates() const {
    const SmallVector<unsigned, 3> dimensions = dimensions_in_use();
    std::vector<Tiling> tilings;
    for (const unsigned along : dimensions) {
      if (const unsigned forced = request_.simd_width) {
        const unsigned lanes = std::min(forced, natural_lanes());
        tilings.push_back({lanes, along, forced / lanes, along});
        continue;
      }
      for (const unsigned most_lanes : lane_counts()) {
        const unsigned lanes =
            std::clamp<std::uint64_t>(PowerOf2Ceil(extent(along).value_or(64)), 2, most_lanes);
        if (lanes <= std::max(natural_lanes(), inputs_.widest))
          tilings.push_back({lanes, along, 1, along});
        for (unsigned parts = 2; request_.tuned && parts <= most_parts; parts *= 2)
          for (const unsigned across : dimensions)
            if (const Tiling tiling{lanes, along, parts, across}; is_worth_trying(tiling))
              tilings.push_back(tiling);
      }
    }
    return tilings;
  }

  [[nodiscard]] bool is_worth_trying(const Tiling& tiling) const {
    std::uint64_t items = 1;
    for (const LaunchFacts::Known size : facts_.global_size)
      items = SaturatingMultiply(items, size.value_or(1024));
    const unsigned across = tiling.part_dimension;
    const std::uint64_t room = extent(across).value_or(inputs_.sees_groups ? 1 : 64);
    return tiling.width() <= std::min(inputs_.widest, widest_tile) &&
           tiling.tile()[across] < 2 * room &&
           tiling.parts * item_.function->getInstructionCount() <= most_instructions &&
           (inputs_.sees_groups || items / tiling.width() >= fewest_tiles);
  }

  /// The share of a tile's lanes that have a work-item.
  [[nodiscard]] double occupancy(const Tiling& tiling) const {
    double share = 1;
    for (const auto [dimension, tile] : enumerate(tiling.tile()))
      if (const auto size = extent(dimension))
        share *= static_cast<double>(*size) / alignTo(*size, tile);
    return share;
  }

  void choose_tiling(Plan& plan) const {
    const std::vector<Tiling> tilings = candidates();
    plan.widening.tiling = tilings.front();
    if (tilings.size() == 1 && !request_.tuned)
      return;
    const Shapes scalar = shapes_for({});
    const CostModel model{tree_, loop_facts_, inputs_.processor,
                          request_.tuned ? &scalar : nullptr};
    double least = INFINITY;
    for (const Tiling& tiling : tilings) {
      Estimate estimate =
          model.estimate(shapes_for(tiling), group_facts(tiling).is_one_tile(tiling));
      // Longer code, and a walk across the rows of memory, must earn their place.
      const double burden = std::pow(1.04, Log2_32(tiling.parts)) *
                            (tiling.lane_dimension == 0 ? 1 : 1.25) *
                            (tiling.part_dimension == tiling.lane_dimension ? 1 : 1.1);
      const double cycles = estimate.cycles * burden / (tiling.width() * occupancy(tiling));
      if (cycles < least) {
        least = cycles;
        plan.widening.tiling = tiling;
        plan.loops = std::move(estimate.loops);
      }
    }
  }

  const WorkItem& item_;
  const PlanInputs& inputs_;
  const CpuRequest& request_;
  const LaunchFacts& facts_;
  const LoopFacts loop_facts_;
  const ControlTree tree_;
};

} // namespace

Plan choose_plan(const WorkItem& item, LlvmPasses& passes, const PlanInputs& inputs) {
  return Planner(item, passes, inputs).choose();
}

} // namespace headrace::cpu
