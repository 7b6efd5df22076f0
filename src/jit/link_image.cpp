#include "jit/link_image.h"

#include "support/error.h"

#include <llvm/ExecutionEngine/JITLink/JITLink.h>

using namespace llvm;
using namespace llvm::jitlink;

namespace headrace::jit {
namespace {

// The linker is told that the image lies at one made-up address, and all outside symbols at
// another, far enough away that it reaches them only through 64-bit words.
constexpr std::uint64_t image_address = 1ULL << 32;
constexpr std::uint64_t outside_address = 1ULL << 44;

struct Linking {
  CodeImage image;
  std::string entry;
  std::string error;
};

class ImageMemory : public JITLinkMemoryManager {
public:
  explicit ImageMemory(std::string& bytes) : bytes_(bytes) {}

  void allocate(const JITLinkDylib*, LinkGraph& graph, OnAllocatedFunction done) override {
    BasicLayout layout(graph);
    std::uint64_t size = 0;
    for (auto& [kind, segment] : layout.segments()) {
      size = alignTo(size, segment.Alignment);
      segment.Addr = orc::ExecutorAddr(image_address + size);
      size += segment.ContentSize + segment.ZeroFillSize;
    }
    bytes_.assign(size, '\0');
    for (auto& [kind, segment] : layout.segments())
      segment.WorkingMem = &bytes_[segment.Addr.getValue() - image_address];
    if (Error error = layout.apply())
      return done(std::move(error));
    done(std::make_unique<Allocation>());
  }

  void deallocate(std::vector<FinalizedAlloc>, OnDeallocatedFunction done) override {
    done(Error::success());
  }

private:
  struct Allocation : InFlightAlloc {
    void abandon(OnAbandonedFunction done) override { done(Error::success()); }
    void finalize(OnFinalizedFunction done) override { done(FinalizedAlloc()); }
  };

  std::string& bytes_;
};

Error record_addresses(LinkGraph& graph, Linking& linking) {
  for (const Block* block : graph.blocks()) {
    for (const Edge& edge : block->edges()) {
      if (StringRef(graph.getEdgeKindName(edge.getKind())) != "Pointer64")
        continue;
      const bool is_outside = edge.getTarget().isExternal();
      const std::uint64_t offset = block->getFixupAddress(edge).getValue() - image_address;
      char* word = &linking.image.bytes[offset];
      support::endian::write64le(word, support::endian::read64le(word) -
                                           (is_outside ? outside_address : image_address));
      linking.image.fixups.push_back(
          {offset, is_outside ? (*edge.getTarget().getName()).str() : ""});
    }
  }
  for (const Symbol* symbol : graph.defined_symbols())
    if (symbol->hasName() && *symbol->getName() == linking.entry)
      linking.image.entry = symbol->getAddress().getValue() - image_address;
  return Error::success();
}

class ImageLinker : public JITLinkContext {
public:
  explicit ImageLinker(Linking& linking)
      : JITLinkContext(nullptr), linking_(linking), memory_(linking.image.bytes) {}

  JITLinkMemoryManager& getMemoryManager() override { return memory_; }
  void notifyFailed(Error error) override { linking_.error = toString(std::move(error)); }
  Error notifyResolved(LinkGraph&) override { return Error::success(); }
  void notifyFinalized(JITLinkMemoryManager::FinalizedAlloc) override {}

  void lookup(const LookupMap& symbols,
              std::unique_ptr<JITLinkAsyncLookupContinuation> continuation) override {
    AsyncLookupResult found;
    for (const auto& [name, flags] : symbols)
      found[name] = {orc::ExecutorAddr(outside_address), JITSymbolFlags::Exported};
    continuation->run(std::move(found));
  }

  Error modifyPassConfig(LinkGraph&, PassConfiguration& passes) override {
    passes.PostFixupPasses.emplace_back(
        [this](LinkGraph& graph) { return record_addresses(graph, linking_); });
    return Error::success();
  }

private:
  Linking& linking_;
  ImageMemory memory_;
};

} // namespace

CodeImage link_image(std::string_view object, std::string_view entry) {
  // The linker still holds names after it has freed the graph.
  const auto names = std::make_shared<orc::SymbolStringPool>();
  auto graph = createLinkGraphFromObject(MemoryBufferRef(object, "kernel"), names);
  if (!graph)
    throw InternalError(toString(graph.takeError()));
  Linking linking{.entry = std::string(entry)};
  link(std::move(*graph), std::make_unique<ImageLinker>(linking));
  if (!linking.error.empty())
    throw InternalError(linking.error);
  return std::move(linking.image);
}

} // namespace headrace::jit
