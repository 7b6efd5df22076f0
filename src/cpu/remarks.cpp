#include "cpu/remarks.h"

#include "transform/accesses.h"

#include <llvm/IR/DebugInfoMetadata.h>

#include <fmt/format.h>

using namespace llvm;
using namespace headrace::transform;

namespace headrace::cpu {

Remark remark_at(const DebugLoc& position, std::string text) {
  if (!position)
    return {.text = std::move(text)};
  return {position->getFilename().str(), position.getLine(), position.getCol(), std::move(text)};
}

std::string as_note(const Remark& remark) {
  const auto& [file, line, column, text] = remark;
  return fmt::format("{}note: {}\n", line == 0 ? "" : fmt::format("{}:{}:{}: ", file, line, column),
                     text);
}

std::vector<Remark> remark_on(const ControlTree& tree, const Shapes& shapes,
                              ArrayRef<LoopForm> loops) {
  std::vector<Remark> remarks;
  SmallPtrSet<const BasicBlock*, 8> reformed;
  for (const LoopForm& form : loops) {
    const Loop& loop = *tree.loops().getLoopFor(form.header);
    reformed.insert_range(loop.blocks());
    if (form.unroll == 0)
      remarks.push_back(remark_at(loop.getStartLoc(),
                                  "each work-item runs this loop alone, because "
                                  "neighbours would have to gather their data"));
  }
  LikelyShapes likely(shapes);
  for (const ControlNode* node : tree.nodes()) {
    if (node->loop || reformed.contains(node->block))
      continue;
    for (const Access& access : find_accesses(*node->block, shapes, likely))
      if (access.pattern == Pattern::scattered)
        remarks.push_back(remark_at(access.members.front().instruction->getDebugLoc(),
                                    access.is_store()
                                        ? "scatter: neighbouring work-items write far apart"
                                        : "gather: neighbouring work-items read far apart"));
  }
  const auto key = [](const Remark& each) {
    return std::tie(each.file, each.line, each.column, each.text);
  };
  std::ranges::sort(remarks, {}, key);
  remarks.erase(std::ranges::unique(remarks, {}, key).begin(), remarks.end());
  return remarks;
}

} // namespace headrace::cpu
