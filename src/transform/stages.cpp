#include "transform/stages.h"

#include "support/error.h"

#include <llvm/Analysis/CFGPrinter.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/GraphWriter.h>

#include <fmt/format.h>

using namespace llvm;

namespace headrace::transform {

void Stages::reached(std::string_view stage, const Function& function) {
  if (cancelled_ && *cancelled_)
    throw InputError("the build was cancelled");
  const auto write = [&](DumpKind kind, std::string_view ending,
                         function_ref<void(raw_ostream&)> print) {
    if (!dump_.wants(kind))
      return;
    std::string text;
    raw_string_ostream stream(text);
    print(stream);
    dump_.write(kind, fmt::format("{:02}-{}{}", count_, stage, ending), text);
  };
  ++count_;
  DOTFuncInfo graph(&function);
  write(DumpKind::ir, ".ll", [&](raw_ostream& out) { out << *function.getParent(); });
  write(DumpKind::cfg, ".dot", [&](raw_ostream& out) { WriteGraph(out, &graph, false); });
  write(DumpKind::cfg_only, ".blocks.dot",
        [&](raw_ostream& out) { WriteGraph(out, &graph, true); });
}

} // namespace headrace::transform
