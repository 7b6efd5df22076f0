#include "devices/cpu/cpu_kernel.h"

#include "devices/cpu/host.h"
#include "devices/cpu/partition.h"
#include "devices/cpu/schedule.h"
#include "devices/cpu/workspace.h"
#include "runtime/print_buffer.h"
#include "support/error.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace headrace::cpu_device {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// A launch is given one more thread for each stretch of this much work.
constexpr std::chrono::nanoseconds brief_time = 10us;

Versions<Version>::Compile compiler_of(std::shared_ptr<const CodeGenerator> generator,
                                       const Signature& signature) {
  return [generator = std::move(generator), &signature](const KernelVersion& wanted,
                                                        const std::atomic<bool>* cancelled) {
    const LaunchFacts facts = wanted.assumptions.as_facts(signature.parameters.size());
    CpuResult result = generator->generate(signature.name, facts, wanted.tuned, cancelled);
    if (!result.code)
      throw InternalError("cannot compile '" + signature.name + "' for this launch: " + result.log);
    return Version(wanted, std::move(*result.code));
  };
}

} // namespace

/// A launch in the form that code reads. It points into its caller's workspace.
struct CpuKernel::BoundLaunch {
  CpuLaunch launch;
  std::uint64_t local_bytes;
  const Observation& observation;
  bool is_reported = false;
};

/// One launch on a team of threads.
class CpuKernel::SharedRun {
public:
  SharedRun(CpuKernel& kernel, BoundLaunch& launch, const Version& version, unsigned threads,
            std::optional<Duration> predicted)
      : kernel_(kernel), bound_(launch), first_version_(version),
        partition_(version.code.sees_groups ? Partition::of_groups(launch.launch.group_count)
                                            : Partition::of_items(launch.launch.global_size,
                                                                  version.code.tile, threads)),
        members_(std::min<std::uint64_t>(threads, partition_.pieces())),
        schedule_(partition_.pieces(), members_),
        first_run_(predicted ? pieces_per_run(partition_.pieces(), *predicted) : 1) {}

  /// Returns the time that all threads together were busy.
  Duration run() {
    {
      Team team(*kernel_.pool_, members_, [this](unsigned member) { help(member); });
      take_part(0, &team);
    }
    return Duration(busy_);
  }

private:
  void help(unsigned member) try {
    Workspace::of_this_thread().prepare(first_version_, bound_.launch, bound_.local_bytes);
    take_part(member, nullptr);
  } catch (const std::bad_alloc&) {
    return; // The caller has its memory, and does the work.
  }

  /// The caller, who has the `team`, also keeps the specialiser informed.
  void take_part(unsigned share, Team* team) {
    Workspace& workspace = Workspace::of_this_thread();
    const Version* version = &first_version_;
    const Version* newest = version;
    const Clock::time_point start = Clock::now();
    Clock::time_point now = start;
    Clock::time_point reported = start;
    std::uint64_t wanted = first_run_;

    while (const std::optional<Run> run = schedule_.claim(share, wanted)) {
      if (const Version* latest = kernel_.versions_->newest(); latest != newest) {
        newest = latest;
        upgrade(version, workspace);
      }
      for (std::uint64_t next = run->first; next < run->last;)
        workspace.run(*version, bound_.launch, partition_.take_box(next, run->last));

      const Clock::time_point before = std::exchange(now, Clock::now());
      wanted = pieces_per_run(run->last - run->first, now - before);
      if (team && now - reported > 1ms) {
        kernel_.report_time(bound_, *version, now - std::exchange(reported, now));
        team->recruit();
      }
    }
    if (team)
      kernel_.report_time(bound_, *version, now - reported);
    busy_.fetch_add(Duration(now - start).count(), std::memory_order_relaxed);
  }

  /// Moves on to the best version there now is, if it can run the rest of this launch.
  void upgrade(const Version*& version, Workspace& workspace) const try {
    const Version& best = *kernel_.versions_->best_for(bound_.observation);
    const CpuCode& code = best.code;
    if (!code.sees_groups && code.needs_whole_tiles && !partition_.keeps_whole(code.tile))
      return;
    workspace.prepare(best, bound_.launch, bound_.local_bytes);
    version = &best;
  } catch (const std::bad_alloc&) {
    return;
  }

  CpuKernel& kernel_;
  BoundLaunch& bound_;
  const Version& first_version_;
  const Partition partition_;
  const unsigned members_;
  Schedule schedule_;
  const std::uint64_t first_run_;
  std::atomic<Duration::rep> busy_ = 0;
};

CpuKernel::CpuKernel(std::shared_ptr<const CodeGenerator> generator, const Signature& signature,
                     CpuCode general, std::shared_ptr<ThreadPool> pool, Specialise specialise)
    : generator_(std::move(generator)), signature_(signature),
      versions_(std::make_shared<Versions<Version>>(
          compiler_of(generator_, signature), assumable_places(signature, general.sees_groups),
          specialise)),
      general_(versions_->add(Version({}, std::move(general))).code), pool_(std::move(pool)) {}

KernelResources CpuKernel::resources() const {
  const std::optional<Size3>& required = signature_.required_group_size;
  return {.max_group_size = required ? std::min(volume(*required), max_group_size) : max_group_size,
          .width = general_.width(),
          .local_bytes = general_.local_bytes,
          .private_bytes = (general_.frame_bytes + general_.stack_bytes) / general_.width()};
}

bool CpuKernel::is_brief(const Launch& launch) const {
  const auto predicted = profile_.predict(LaunchProfile::key_of(signature_, launch));
  return predicted && *predicted < brief_time;
}

LaunchResult CpuKernel::run(const Launch& launch) {
  Workspace& workspace = Workspace::of_this_thread();
  BoundLaunch bound = bind(launch, workspace);
  const Version& version = versions_->for_launch(bound.observation);
  workspace.prepare(version, bound.launch, bound.local_bytes);

  const LaunchProfile::Key key = LaunchProfile::key_of(signature_, launch);
  const std::optional<Duration> predicted = profile_.predict(key);
  if (predicted && *predicted < brief_time) {
    profile_.record(key, run_alone(bound, version, workspace));
  } else {
    const std::uint64_t useful = predicted ? *predicted / brief_time + 1 : pool_->threads();
    const unsigned threads = std::min<std::uint64_t>(useful, pool_->threads());
    profile_.record(key, SharedRun(*this, bound, version, threads, predicted).run());
  }

  if (!general_.prints)
    return {};
  return {.printed = format_print_buffer({bound.launch.print_buffer, print_buffer_bytes},
                                         generator_->module().print_strings)};
}

CpuKernel::BoundLaunch CpuKernel::bind(const Launch& launch, Workspace& workspace) const {
  const Range& range = launch.range;
  Size3 local{1, 1, 1};
  if (range.local || signature_.required_group_size)
    local = range.local ? *range.local : *signature_.required_group_size;
  else if (general_.sees_groups)
    local = choose_group_size(range.global, general_.tile, pool_->threads());

  Observation& seen = workspace.observation;
  seen.observe(launch, local, signature_, general_.writes);

  workspace.arguments.reserve(general_.argument_bytes);
  std::uint64_t local_bytes = general_.local_bytes;
  for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
    const Argument& argument = launch.arguments[i];
    std::byte* slot = workspace.arguments.data() + general_.argument_offsets[i];
    if (const auto* buffer = std::get_if<BufferArgument>(&argument)) {
      std::memcpy(slot, &buffer->address, sizeof buffer->address);
    } else if (const auto* value = std::get_if<ValueArgument>(&argument)) {
      std::ranges::copy(value->bytes, slot);
    } else {
      local_bytes = divide_up(local_bytes, cpu_alignment) * cpu_alignment;
      std::memcpy(slot, &local_bytes, sizeof local_bytes);
      local_bytes += std::get<LocalArgument>(argument).size;
    }
  }

  if (general_.prints) {
    workspace.print_buffer.reserve(print_buffer_bytes);
    reset_print_buffer({workspace.print_buffer.data(), print_buffer_bytes});
  }
  return {.launch = {.global_size = range.global,
                     .global_offset = range.offset,
                     .local_size = local,
                     .group_count = divide_up(range.global, local),
                     .dimensions = range.dimensions,
                     .arguments = workspace.arguments.data(),
                     .print_buffer = workspace.print_buffer.data()},
          .local_bytes = local_bytes,
          .observation = seen};
}

CpuKernel::Duration CpuKernel::run_alone(BoundLaunch& bound, const Version& version,
                                         Workspace& workspace) {
  const CpuLaunch& launch = bound.launch;
  const Clock::time_point start = Clock::now();
  workspace.run(version, launch,
                {{0, 0, 0}, general_.sees_groups ? launch.group_count : launch.global_size});
  const Duration time = Clock::now() - start;
  report_time(bound, version, time);
  return time;
}

void CpuKernel::report_time(BoundLaunch& launch, const Version& version, Duration time) {
  versions_->record(launch.observation, !std::exchange(launch.is_reported, true), version, time);
}

} // namespace headrace::cpu_device
