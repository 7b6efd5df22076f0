#pragma once

#include "transform/memory.h"
#include "transform/regions.h"
#include "transform/work_item.h"

namespace headrace::transform {

struct WidenOptions {
  Tiling tiling;
  GroupFacts group;
  MemoryTarget memory;
  /// Whether code under a mask gets a second copy for when the mask is full.
  bool copies_for_full_masks = false;
  /// If not 0, what a frame would hold goes in local arrays with room for this many tiles.
  std::uint64_t tiles_in_arrays = 0;
};

struct Widened {
  llvm::Function* function = nullptr;
  Regions::Frames frames;
};

/// Replaces a work-item's function by one that runs a whole group, a tile at a time.
///
/// The parameters stay, but in place of the local ids they give the group's size, and in place of
/// the global ids those of its first work-item. Branches that a tile takes as one stay branches;
/// the others become masks. The group is cut into regions at its barriers, and a barrier waits only
/// for the work-items that can still reach it, as on a GPU.
///
/// The function must be as `prepare_for_widening` leaves it, and each value that differs between
/// lanes must have a vector form (see `has_vector_form`).
Widened widen(const WorkItem& item, const WidenOptions& options);

} // namespace headrace::transform
