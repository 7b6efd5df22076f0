#include "cpu/cpu_case.h"

#include "devices/devices.h"

#include <fmt/format.h>

#include <sys/mman.h>
#include <unistd.h>

namespace headrace::test {
namespace {

class FencedInts {
public:
  explicit FencedInts(const Ints& content)
      : fence_((content.size() * sizeof(int) / page_ + 1) * page_),
        pages_(static_cast<char*>(mmap(nullptr, fence_ + page_, PROT_READ | PROT_WRITE,
                                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))),
        ints_(reinterpret_cast<int*>(pages_ + fence_) - content.size(), content.size()) {
    mprotect(pages_ + fence_, page_, PROT_NONE);
    std::ranges::copy(content, ints_.begin());
  }
  FencedInts(const FencedInts&) = delete;
  FencedInts& operator=(const FencedInts&) = delete;
  ~FencedInts() { munmap(pages_, fence_ + page_); }

  [[nodiscard]] BufferArgument argument() const {
    return {reinterpret_cast<std::uintptr_t>(ints_.data()), ints_.size_bytes()};
  }
  [[nodiscard]] Ints content() const { return {ints_.begin(), ints_.end()}; }

private:
  std::size_t page_ = getpagesize();
  std::size_t fence_;
  char* pages_;
  std::span<int> ints_;
};

Build build(const std::string& source, const Settings& settings) {
  Build result =
      Builder(settings).build({.source = {"k.cl", source}}, *open_devices(settings).front());
  if (result.status != BuildStatus::success)
    throw std::runtime_error(result.log);
  return result;
}

} // namespace

Ints tabulate(int count, const std::function<int(int)>& value) {
  Ints table(count);
  for (int i = 0; i < count; ++i)
    table[i] = value(i);
  return table;
}

std::string kernel_with(const std::string& body) {
  return "kernel void k(global const int* in, global int* out, int n) { int i = "
         "get_global_id(0);\n" +
         body + "}";
}

Ints CpuCase::run(const Settings& settings, std::size_t size) const {
  const FencedInts input(in);
  const FencedInts output(Ints(size, 0));
  const std::array<Argument, 3> arguments{input.argument(), output.argument(),
                                          ValueArgument{std::as_bytes(std::span(&n, 1))}};
  build(source, settings).kernels.front()->run({range, arguments});
  return output.content();
}

void CpuCase::expect(const Ints& expected) const {
  std::vector<std::pair<unsigned, std::string>> targets{{0, ""}, {1, ""}, {4, ""}, {64, ""}};
#ifdef __x86_64__
  targets.emplace_back(0, "x86-64");
  if (__builtin_cpu_supports("avx2"))
    targets.emplace_back(0, "haswell");
#endif
  for (const auto& [width, cpu] : targets) {
    for (const Specialise specialise : {Specialise::never, Specialise::always}) {
      const Settings settings{
          .devices = {"cpu"}, .simd_width = width, .cpu = cpu, .specialise = specialise};
      EXPECT_EQ(run(settings, expected.size()), expected)
          << "width " << width << ", cpu '" << cpu << "', tuned "
          << (specialise != Specialise::never);
    }
  }
}

CpuResult CpuCase::generate(bool tuned, CpuRequest request) const {
  const auto module = build(source, {.devices = {"cpu"}}).module;
  request.bitcode = module->bitcode;
  request.kernel = "k";
  request.tuned = tuned;
  if (tuned) {
    request.facts.scalars = {std::nullopt, std::nullopt, n};
    std::ranges::copy(range.global, request.facts.global_size.begin());
    std::ranges::copy(range.offset, request.facts.global_offset.begin());
    if (range.local)
      std::ranges::copy(*range.local, request.facts.local_size.begin());
  }
#ifdef __x86_64__
  // The same processor everywhere, so that the same choices are made.
  if (request.cpu.empty()) {
    request.cpu = "x86-64-v4";
    request.runs_here = false;
  }
#endif
  return compiler().generate_cpu(request);
}

std::vector<std::string> CpuCase::remarks(bool tuned) const {
  const CpuResult result = generate(tuned);
  EXPECT_GT(result.code.value().width(), 1) << result.log;
  std::vector<std::string> texts;
  texts.reserve(result.remarks.size());
  for (const Remark& remark : result.remarks)
    texts.push_back(
        fmt::format("{}: {}", remark.line, remark.text.substr(0, remark.text.find_first_of(": "))));
  return texts;
}

} // namespace headrace::test
