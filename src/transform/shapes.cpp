#include "transform/shapes.h"

#include "transform/private_memory.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace headrace::transform {

Shapes::Shapes(const WorkItem& item, const ControlTree& tree, const Tiling& tiling,
               const GroupFacts& group)
    : tiling_(tiling) {
  seed(item, group);
  const auto shape_of = [this](const Value* value) { return of(value); };
  const auto is_shared = [this](const Value* value) { return of(value).shared; };
  const auto is_uniform = [this](const Value* value) { return of(value).is_uniform(); };

  for (bool changed = true; changed;) {
    changed = false;
    const Divergence of_group(tree, is_shared);
    divergence_.emplace(tree, is_uniform, &of_group);
    for (const ControlNode* node : tree.nodes()) {
      if (node->loop)
        continue;
      for (const Instruction& instruction : *node->block) {
        if (const auto* phi = dyn_cast<PHINode>(&instruction))
          changed |= lower(phi, of_phi(*phi, of_group));
        else if (!isa<AllocaInst>(instruction) && !instruction.isTerminator())
          changed |= lower(&instruction, derive_shape(instruction, tiling_, shape_of));
      }
    }
  }
}

Shape Shapes::of(const Value* value) const {
  if (const auto* constant = dyn_cast<ConstantInt>(value))
    return Shape::constant(std::min(constant->getValue().countr_zero(), 64U));
  return shapes_.lookup_or(value, Shape::constant());
}

void Shapes::seed(const WorkItem& item, const GroupFacts& group) {
  for (unsigned dimension = 0; dimension < 3; ++dimension) {
    Shape id{.lane = dimension == tiling_.lane_dimension ? 1 : 0,
             .part = dimension == tiling_.part_dimension ? tiling_.part_distance() : 0};
    id.zeros = dimension == tiling_.lane_dimension ? std::countr_zero(tiling_.lanes) : 0;
    id.first_zeros = std::countr_zero(tiling_.tile()[dimension]);
    lower(item.local_id(dimension), id);

    const unsigned origin_zeros = std::countr_zero(group.origin_divisor[dimension]);
    id.zeros = std::min(id.zeros, origin_zeros);
    id.first_zeros = std::min(id.first_zeros, origin_zeros);
    lower(item.global_id(dimension), id);
  }
  for (const Instruction& instruction : instructions(*item.function)) {
    if (const auto* variable = dyn_cast<AllocaInst>(&instruction)) {
      const PrivateLayout layout = private_layout(*variable);
      lower(variable, {.lane = layout.lane_step, .part = layout.bytes * tiling_.lanes});
    }
  }
}

Shape Shapes::of_phi(const PHINode& phi, const Divergence& group) const {
  if (divergence_->blends(phi.getParent()))
    return {};
  std::optional<Shape> shape;
  for (const Value* input : phi.incoming_values()) {
    const bool is_pending = isa<Instruction>(input) && !shapes_.contains(input);
    if (!is_pending && !isa<UndefValue>(input))
      shape = shape ? shape->meet(of(input)) : of(input);
  }
  if (!shape)
    shape = Shape::constant();
  shape->shared &= !group.blends(phi.getParent());
  return *shape;
}

bool Shapes::lower(const Value* value, Shape shape) {
  // With no neighbour there is nothing to differ from.
  if (tiling_.lanes == 1)
    shape.lane = 0;
  if (tiling_.parts == 1)
    shape.part = 0;
  const auto [entry, is_new] = shapes_.try_emplace(value, shape);
  const Shape before = std::exchange(entry->second, entry->second.meet(shape));
  return is_new || before != entry->second;
}

} // namespace headrace::transform
