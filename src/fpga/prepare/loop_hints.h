#pragma once

#include "fpga/graph/graph.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>

namespace headrace::fpga {

/// Lists the loops of the source under the vendor's names, and marks each with its place in the
/// list, so that it is still known after it has been rotated, copied or cut at barriers.
std::vector<KernelLoop> list_source_loops(llvm::Function& kernel);

/// Brings the list up to date with the loops that are left, and adds those that it lacks.
/// Returns the place of each.
llvm::DenseMap<const llvm::Loop*, unsigned> list_final_loops(const llvm::LoopInfo& loops,
                                                             llvm::ScalarEvolution& evolution,
                                                             std::vector<KernelLoop>& list);

/// The place of a loop in the list; none for one that the compiler or a built-in function made.
std::optional<unsigned> source_number(const llvm::Loop& loop);

/// The II that `xcl_pipeline_loop` asks for.
std::optional<unsigned> asked_ii(const llvm::Loop& loop);

/// What `xcl_dependence` says of `array` in this loop: the fewest iterations from writing an
/// element to reading it, or `no_dependence`.
std::optional<unsigned> asked_distance(const llvm::Loop& loop, llvm::StringRef array);
constexpr unsigned no_dependence = ~0U;

/// The arrays that this loop's `xcl_dependence` hints name.
llvm::SmallVector<llvm::StringRef> arrays_in_hints(const llvm::Loop& loop);

/// Restates the distances and trip counts of a loop that is about to take `count` iterations at
/// once.
void scale_hints(llvm::Loop& loop, unsigned count);

/// What a loop over the range counts.
enum class RangeLoop { none, work_items, groups };
RangeLoop range_loop(const llvm::Loop& loop);
/// The `llvm.loop` metadata that makes `range_loop` give `kind`.
llvm::MDNode* range_loop_id(llvm::LLVMContext& context, RangeLoop kind);

} // namespace headrace::fpga
