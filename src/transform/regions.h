#pragma once

#include "transform/wide_builder.h"

#include <llvm/ADT/MapVector.h>

#include <vector>

namespace headrace::transform {

/// The `llvm.loop` property of a loop over tiles, whose iterations need not follow each other.
constexpr llvm::StringLiteral tile_loop_property = "headrace.tiles";

/// The loops over the tiles of a group: one for each stretch of code between barriers.
///
/// Code outside every region runs once for the group. A value may be used in a later region as if
/// the loops were not there; `finish` then computes it again, or keeps it in the tile's frame.
class Regions {
public:
  Regions(WideBuilder& builder, const std::array<llvm::Value*, 3>& group_size,
          const GroupFacts& group, llvm::Value* frames);

  [[nodiscard]] bool is_open() const { return is_open_; }
  void open();
  void close();

  /// The local id of the first work-item of the current tile.
  [[nodiscard]] llvm::Value* position(unsigned dimension) const {
    return regions_.back().position[dimension];
  }

  /// A variable for the code's own use, one for the group or one for each tile. Whatever is loaded
  /// from it must be there still at the start of any region that uses the result.
  llvm::AllocaInst* variable(llvm::Type* type, bool is_shared);
  /// Memory of each tile, whose address may be taken.
  llvm::AllocaInst* private_memory(std::uint64_t bytes, llvm::Align alignment);

  struct Frames {
    std::uint64_t bytes = 0;
    bool per_tile = false;
  };
  /// Makes the function valid, and leaves no variable on the stack. If `tiles_in_arrays` is not
  /// 0 there are no frames: each variable becomes an array with room for that many tiles.
  Frames finish(std::uint64_t tiles_in_arrays);

private:
  struct Region {
    std::array<llvm::Value*, 3> position{};
    llvm::BasicBlock* block_before = nullptr;
    llvm::BasicBlock* first_block = nullptr;
    /// A block that runs first for each tile, and holds what comes from other regions.
    llvm::BasicBlock* prologue = nullptr;
    llvm::DenseMap<llvm::Value*, llvm::Value*> imports;
  };
  /// Regions count from 1; code for the whole group is in 0.
  using RegionNumber = unsigned;

  [[nodiscard]] RegionNumber region_of(const llvm::Value* value) const;
  [[nodiscard]] bool is_recomputable(const llvm::Value* value, RegionNumber number,
                                     int& budget) const;
  llvm::Value* import(llvm::Value* value, RegionNumber number, llvm::Instruction* user);
  llvm::AllocaInst* home_of(llvm::Instruction& value, bool is_shared);
  void connect_regions();
  [[nodiscard]] bool needs_frame(const llvm::AllocaInst& variable) const;
  void move_to_frame(llvm::ArrayRef<llvm::AllocaInst*> variables, Frames& frames);
  void move_to_arrays(llvm::ArrayRef<llvm::AllocaInst*> variables, std::uint64_t tiles,
                      llvm::SmallVectorImpl<llvm::AllocaInst*>& counters);
  llvm::Value* tile_number(llvm::IRBuilder<>& builder, const Region& region) const;

  WideBuilder& builder_;
  std::array<llvm::Value*, 3> group_size_;
  const GroupFacts& group_;
  llvm::Value* frames_;
  bool is_open_ = false;
  std::vector<Region> regions_;
  llvm::DenseMap<const llvm::BasicBlock*, RegionNumber> numbers_;
  llvm::DenseMap<const llvm::Value*, unsigned> position_dimensions_;

  enum class Storage { shared, per_tile, addressed };
  llvm::MapVector<llvm::AllocaInst*, Storage> variables_;
  std::array<llvm::DenseMap<const llvm::Value*, llvm::AllocaInst*>, 2> homes_;
};

} // namespace headrace::transform
