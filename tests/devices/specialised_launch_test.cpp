#include "devices/fake_back_end.h"
#include "support/error.h"

#include <sys/wait.h>
#include <thread>

namespace headrace::cpu_device {
namespace {

using namespace std::chrono_literals;

struct SpecialisedLaunch : FakeBackEnd {
  SpecialisedLaunch() { settings.specialise = Specialise::background; }

  /// How many work-items ran in general code, and how many in tuned code.
  using Tally = std::array<std::atomic<std::uint64_t>, 2>;

  /// General code is so slow that a large range ends only if tuned code takes over.
  template <bool tuned>
  static void tally(const CpuLaunch* launch, const CpuBox* box, std::byte*, std::byte*) {
    (*argument<Tally*>(launch, 0))[tuned] += box->end[0] - box->begin[0];
    if (!tuned)
      std::this_thread::sleep_for(1ms);
  }

  /// Leaves a background compile under way that ends only when it is cancelled.
  std::shared_ptr<DeviceKernel> start_endless_compile() {
    generate = [](const CpuRequest& request) {
      if (!request.tuned)
        return CpuResult{.code = code_of(tally<false>)};
      // Like those in LLVM, it is made after any atexit handler of ours, and so destroyed before.
      static const struct LateStatic {
        const std::atomic<bool>& is_compiling;
        ~LateStatic() {
          if (is_compiling)
            std::abort();
        }
      } late{is_compiling};
      for (is_compiling = true; !*request.cancelled;)
        std::this_thread::sleep_for(1ms);
      is_compiling = false;
      return CpuResult{};
    };
    auto kernel = build().kernels.at(0);
    run_until_compiling(*kernel);
    return kernel;
  }

  void run_until_compiling(DeviceKernel& kernel) {
    while (!is_compiling)
      kernel.run(Call(&counts, 0).over({}));
  }

  static inline std::atomic<bool> is_compiling = false;
  Tally counts{};
};

TEST_F(SpecialisedLaunch, TunedCodeTakesOverInTheMiddleOfALaunch) {
  generate = [](const CpuRequest& request) {
    CpuCode code = code_of(request.tuned ? tally<true> : tally<false>);
    code.tile = {request.tuned ? 64U : 8U, 1, 1};
    code.needs_whole_tiles = true;
    return CpuResult{.code = code};
  };
  constexpr std::uint64_t size = 1 << 29;
  build().kernels.at(0)->run(Call(&counts, -2).over({.global = {size, 1, 1}}));
  EXPECT_GT(counts[0], 0);
  EXPECT_EQ(counts[0] + counts[1], size);
  EXPECT_EQ(requests().at(1).facts,
            (LaunchFacts{.global_size = {size, 1, 1},
                         .global_offset = {0, 0, 0},
                         .scalars = {std::nullopt, std::nullopt, 0xFFFFFFFE, std::nullopt}}));
}

TEST_F(SpecialisedLaunch, AlwaysCompilesEachDistinctLaunchOnceBeforeItRuns) {
  settings.specialise = Specialise::always;
  generate = [](const CpuRequest& request) {
    CpuCode code = code_of(request.tuned ? tally<true> : tally<false>);
    code.sees_groups = true;
    return CpuResult{.code = code};
  };
  const auto kernel = build().kernels.at(0);
  for (const int n : {1, 2, 1, 2})
    kernel->run(Call(&counts, n).over({.global = {8, 1, 1}, .local = Size3{4, 1, 1}}));
  EXPECT_EQ(counts[0], 0);
  ASSERT_EQ(requests().size(), 3);
  EXPECT_EQ(requests()[2].facts.scalars.at(2), 2);
  EXPECT_EQ(requests()[2].facts.local_size[0], 4);
}

TEST_F(SpecialisedLaunch, AFailureToCompileForALaunchIsReported) {
  settings.specialise = Specialise::always;
  generate = [](const CpuRequest& request) {
    return request.tuned ? CpuResult{.log = "why"} : CpuResult{.code = code_of(tally<false>)};
  };
  EXPECT_THAT([&] { build().kernels.at(0)->run(Call(&counts, 0).over({})); },
              testing::ThrowsMessage<InternalError>(
                  testing::StrEq("cannot compile 'k0' for this launch: why")));
}

TEST_F(SpecialisedLaunch, ExitEndsACompileBeforeStaticObjectsAreDestroyed) {
  const auto exit_while_compiling = [&] {
    const auto kernel = start_endless_compile();
    std::exit(0);
  };
  EXPECT_EXIT(exit_while_compiling(), testing::ExitedWithCode(0), "");
}

TEST_F(SpecialisedLaunch, AForkEndsACompileAndBothProcessesCanStartAnother) {
  const auto compile_again_and_exit = [&](DeviceKernel& kernel) {
    const bool was_compiling = is_compiling;
    run_until_compiling(kernel);
    std::exit(was_compiling ? 1 : 0);
  };
  const auto fork_while_compiling = [&] {
    const auto kernel = start_endless_compile();
    const pid_t child = fork();
    int status = 0;
    if (child != 0 && (waitpid(child, &status, 0) != child || status != 0))
      std::abort();
    compile_again_and_exit(*kernel);
  };
  EXPECT_EXIT(fork_while_compiling(), testing::ExitedWithCode(0), "");
}

} // namespace
} // namespace headrace::cpu_device
