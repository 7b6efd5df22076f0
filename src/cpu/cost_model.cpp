#include "cpu/cost_model.h"

#include "cpu/register_pressure.h"
#include "transform/accesses.h"

#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;
using namespace headrace::transform;

namespace headrace::cpu {
namespace {

constexpr double unknown_trips = 24;
constexpr double scalar_slot = 0.2; // Cycles that one instruction takes of the core's width.
constexpr double vector_slot = 0.4;
constexpr double lane_of_gather = 1.1;
constexpr double misprediction = 16;
constexpr double reorder_window = 200; // Instructions.

double latency_of(const Instruction& instruction) {
  if (instruction.isIntDivRem() || instruction.getOpcode() == Instruction::FDiv)
    return 12;
  const auto* call = dyn_cast<IntrinsicInst>(&instruction);
  if (call && call->getIntrinsicID() == Intrinsic::sqrt)
    return 15;
  if (isa<LoadInst>(instruction))
    return 7;
  if (isa<PHINode, FreezeInst, BitCastInst, GetElementPtrInst>(instruction))
    return 0;
  const bool is_slow =
      isa<FCmpInst>(instruction) || instruction.getOpcode() == Instruction::Mul ||
      (instruction.getType()->isFloatingPointTy() && !isa<SelectInst>(instruction));
  return is_slow ? 4 : 2;
}

class Estimator {
public:
  Estimator(const CostModel& model, const Shapes& shapes, bool is_one_tile)
      : model_(model), shapes_(shapes), likely_(shapes), tiling_(shapes.tiling()),
        is_one_tile_(is_one_tile) {}

  /// One pass through the code that is directly in `loop`, and all of the loops inside.
  Estimate level(const Loop* loop, unsigned unroll = 1) {
    Estimate inner;
    double slots = 1;
    DenseMap<const ControlNode*, double> chances;
    for (const ControlNode* node : model_.tree.level(loop)) {
      double chance = node->dominator ? chances.lookup(node->dominator) : 1;
      if (node->dominator && !node->rejoins())
        chance *= chance_of_branch(*node, loop);
      chances[node] = chance;
      const bool is_masked = node->dominator && shapes_.divergence().has_own_mask(*node);
      if (!node->loop) {
        slots += chance * block_slots(*node->block, unroll) * (is_masked ? mask_burden() : 1);
        continue;
      }
      const Estimate own = best_form(*node);
      inner.cycles += chance * own.cycles;
      append_range(inner.loops, own.loops);
    }
    const double live = peak_registers(model_.tree, loop, shapes_, model_.processor);
    const double excess = std::max(live + 3 - model_.processor.vector_registers, 0.0);
    slots += excess + 0.4 * slots * excess / (live + 1);
    const double exposed = std::min(1.0, std::sqrt(slots / vector_slot / reorder_window));
    inner.cycles += std::max({slots, exposed * longest_path(loop, nullptr), recurrence(loop)});
    return inner;
  }

private:
  [[nodiscard]] double chance_of_branch(const ControlNode& node, const Loop* loop) const {
    if (!shapes_.divergence().has_own_mask(node))
      return 0.7;
    // The steps of a tree or a scan leave whole tiles of a group idle.
    const bool is_step = loop && model_.tree.of(loop).body->sequence_spans;
    return is_step && !is_one_tile_ ? 0.5 : 0.95;
  }

  /// There are registers for only a few masks, and a wide tile seldom has no lane to run.
  [[nodiscard]] double mask_burden() const { return tiling_.parts > 4 ? 1.5 : 1; }

  [[nodiscard]] double trips_of(const ControlNode& loop) const {
    return model_.loop_facts.trips.lookup_or(loop.block, unknown_trips);
  }

  Estimate in_step(const ControlNode& node, unsigned unroll) {
    Estimate estimate = level(node.loop, unroll);
    estimate.cycles *= trips_of(node);
    // The tile waits for its slowest lane.
    if (shapes_.divergence().diverges(node))
      estimate.cycles *= 1 + 0.12 * Log2_32(tiling_.width());
    if (tiling_.width() == 1)
      estimate.cycles /= iterations_at_once(node);
    if (!model_.loop_facts.trips.contains(node.block))
      estimate.cycles += misprediction / 2;
    if (unroll > 1)
      estimate.loops.push_back({node.block, unroll});
    return estimate;
  }

  Estimate best_form(const ControlNode& node) {
    Estimate best = in_step(node, 1);
    if (!model_.scalar || tiling_.lanes == 1 || node.body->sequence_spans)
      return best;
    if (const unsigned unroll = row_length(node); unroll > 1)
      if (Estimate unrolled = in_step(node, unroll); unrolled.cycles < best.cycles)
        best = std::move(unrolled);
    const double call = 8;
    const double alone =
        tiling_.width() * (call + Estimator(model_, *model_.scalar, false).in_step(node, 1).cycles);
    if (alone < 0.8 * best.cycles)
      best = {alone, {{node.block, 0}}};
    return best;
  }

  /// How many iterations to take at once if each lane walks along a row of its own.
  [[nodiscard]] unsigned row_length(const ControlNode& node) const {
    constexpr unsigned most_instructions = 500;
    if (node.loop->getNumBlocks() != 1 || shapes_.divergence().diverges(node))
      return 1;
    unsigned length = 1;
    for (const Instruction& instruction : *node.block)
      if (model_.loop_facts.walks_a_row(instruction))
        length = std::max<unsigned>(length, 64 / model_.loop_facts.steps.at(&instruction));
    const unsigned room = most_instructions / (node.block->size() * tiling_.parts) + 1;
    const unsigned trips = model_.loop_facts.trips.lookup_or(node.block, length);
    return std::bit_floor(std::min({length, tiling_.lanes, room, trips}));
  }

  /// The gain that LLVM's loop vectoriser can make in a loop that one work-item runs alone.
  [[nodiscard]] double iterations_at_once(const ControlNode& node) const {
    if (!model_.loop_facts.parallel.contains(node.block))
      return 1;
    return std::clamp(trips_of(node) / 2, 1.0, model_.processor.vector_bits / 32.0);
  }

  double block_slots(const BasicBlock& block, unsigned unroll) {
    double slots = 0;
    for (const Access& access : find_accesses(block, shapes_, likely_))
      slots += access_slots(access, unroll) * copies(*access.place) + leap_slots(access);
    for (const Instruction& instruction : block) {
      if (is_barrier(instruction))
        slots += is_one_tile_ ? 0 : 3 + 1.5 * tiling_.parts;
      else if (runs_per_work_item(instruction))
        slots += 2.0 * tiling_.width();
      else if (!isa<LoadInst, StoreInst>(instruction))
        slots += operation_slots(instruction) * copies(instruction);
    }
    return slots;
  }

  /// A loop that leaps through memory starts a new run of cache lines in each iteration.
  [[nodiscard]] double leap_slots(const Access& access) const {
    if (AbsoluteValue(model_.loop_facts.steps.lookup(access.place)) < 1024)
      return 0;
    return 8.0 * (tiling_.part_dimension == tiling_.lane_dimension ? 1 : copies(*access.place));
  }

  [[nodiscard]] unsigned copies(const Instruction& instruction) const {
    const auto* branch = dyn_cast<BranchInst>(&instruction);
    const bool is_conditional = branch && branch->isConditional();
    return shapes_.of(is_conditional ? branch->getCondition() : &instruction).part ? 1
                                                                                   : tiling_.parts;
  }

  [[nodiscard]] double registers_for(const Type* type) const {
    return std::max(1.0, 1.0 * type->getScalarSizeInBits() * tiling_.lanes /
                             model_.processor.vector_bits);
  }

  [[nodiscard]] double operation_slots(const Instruction& instruction) const {
    if (const auto* branch = dyn_cast<BranchInst>(&instruction)) {
      if (branch->isUnconditional())
        return 0;
      return shapes_.of(branch->getCondition()).is_uniform() ? 2 * scalar_slot : 3 * vector_slot;
    }
    const double latency = latency_of(instruction);
    if (latency == 0)
      return 0;
    if (shapes_.of(&instruction).lane)
      return latency > 10
                 ? 4
                 : (instruction.getType()->isFloatingPointTy() ? vector_slot : scalar_slot);
    const Value* widest =
        isa<CmpInst, TruncInst>(instruction) ? instruction.getOperand(0) : &instruction;
    return registers_for(widest->getType()) * (latency > 10 ? 5 : vector_slot);
  }

  [[nodiscard]] double access_slots(const Access& access, unsigned unroll) const {
    const double members = access.members.size();
    const double whole =
        (access.is_store() ? 1 : 0.5) * registers_for(getLoadStoreType(access.place));
    const double check = access.is_guessed ? 0.5 : 0;
    const auto rows = [&](double length) {
      return 0.7 * tiling_.lanes + length * std::log2(length) * vector_slot * 2;
    };
    switch (access.pattern) {
    case Pattern::uniform:
      return check + 0.4;
    case Pattern::consecutive:
      return check + whole;
    case Pattern::reversed:
      return check + whole + vector_slot;
    case Pattern::exchanged:
      return whole + Log2_32(tiling_.lanes) * vector_slot;
    case Pattern::strided:
      return check + static_cast<double>(*access.shape.lane) / access.size * (whole + vector_slot) +
             members * vector_slot;
    case Pattern::transposed:
      return rows(members);
    case Pattern::scattered:
      break;
    }
    if (unroll > 1 && model_.loop_facts.walks_a_row(*access.place))
      return rows(unroll) / unroll;
    // Lanes a long way apart also compete for the same sets of the cache.
    const bool is_far = AbsoluteValue(access.shape.lane.value_or(0)) >= 512;
    return tiling_.lanes * lane_of_gather * (is_far ? 2 : 1) * (access.size < 4 ? 1.2 : 1);
  }

  /// The longest chain of dependences in one pass through a level, or round the loop from `phi`.
  [[nodiscard]] double longest_path(const Loop* loop, const PHINode* phi) const {
    DenseMap<const Value*, double> ready{{phi, 0}};
    double longest = 0;
    for (const ControlNode* node : model_.tree.level(loop)) {
      if (node->loop)
        continue;
      for (const Instruction& instruction : *node->block) {
        double start = phi ? -1 : 0;
        for (const Value* operand : instruction.operand_values())
          start = std::max(start, ready.lookup_or(operand, -1));
        if (start < 0 || &instruction == phi)
          continue;
        const bool is_scalar_integer =
            shapes_.of(&instruction).lane && instruction.getType()->isIntegerTy();
        ready[&instruction] = start + latency_of(instruction) * (is_scalar_integer ? 0.5 : 1);
        if (isa<LoadInst>(instruction) && !shapes_.of(instruction.getOperand(0)).lane)
          ready[&instruction] += tiling_.lanes * lane_of_gather * 2;
        longest = std::max(longest, ready[&instruction]);
      }
    }
    return phi ? ready.lookup(phi->getIncomingValueForBlock(loop->getLoopLatch())) : longest;
  }

  [[nodiscard]] double recurrence(const Loop* loop) const {
    constexpr unsigned most_phis = 8;
    double longest = 0;
    if (loop)
      for (const auto [number, phi] : enumerate(loop->getHeader()->phis()))
        if (number < most_phis)
          longest = std::max(longest, longest_path(loop, &phi));
    return longest;
  }

  const CostModel& model_;
  const Shapes& shapes_;
  LikelyShapes likely_;
  Tiling tiling_;
  bool is_one_tile_;
};

} // namespace

Estimate CostModel::estimate(const Shapes& shapes, bool is_one_tile) const {
  return Estimator(*this, shapes, is_one_tile).level(nullptr);
}

} // namespace headrace::cpu
