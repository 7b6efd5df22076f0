#include "fpga/schedule/pipeline.h"

#include "fpga/memory/forwarding.h"
#include "fpga/schedule/checker.h"
#include "fpga/schedule/explain.h"
#include "fpga/schedule/formulate.h"
#include "fpga/schedule/solver.h"

namespace headrace::fpga {
namespace {

constexpr unsigned deepest_forwarding = 4;
/// Where the II must be kept, the period grows by this many eighths in each of so many steps.
constexpr int stretch_eighths = 9;
constexpr int most_stretches = 32;

unsigned least_ii(const Segment& loop, const Kernel& kernel, const Timing& timing,
                  unsigned target) {
  return solve(formulate(loop, kernel, timing), target).ii;
}

void forward_if_faster(Segment& loop, Kernel& kernel, const Timing& timing, unsigned target) {
  const std::size_t variables = kernel.variables.size();
  unsigned best_ii = least_ii(loop, kernel, timing, target);
  unsigned best_depth = 0;
  for (unsigned depth = 1; depth <= deepest_forwarding && best_ii > target; ++depth) {
    Segment trial = loop;
    if (!forward_stores(trial, kernel, depth))
      continue;
    if (const unsigned ii = least_ii(trial, kernel, timing, target); ii < best_ii) {
      best_ii = ii;
      best_depth = depth;
    }
    kernel.variables.resize(variables);
  }
  if (best_depth != 0)
    forward_stores(loop, kernel, best_depth);
}

/// The shortest period, from the one that was asked for up, at which a loop is as fast as any.
Timing stretched(const Segment& loop, const Kernel& kernel, const Timing& asked, unsigned target) {
  Timing trial = asked;
  Picoseconds best_period = asked.period;
  unsigned best_ii = least_ii(loop, kernel, asked, target);
  for (int step = 0; step < most_stretches && best_ii > target; ++step) {
    trial.period = trial.period / 8 * stretch_eighths;
    if (const unsigned ii = least_ii(loop, kernel, trial, target); ii < best_ii) {
      best_ii = ii;
      best_period = trial.period;
    }
  }
  return {asked.part, best_period};
}

Pipeline schedule_segment(Segment& segment, Kernel& kernel, const Timing& asked) {
  FpgaLoop* loop = segment.repeats ? &kernel.loops[*segment.loop].report : nullptr;
  const unsigned target = loop ? loop->target_ii : 1;
  if (loop)
    forward_if_faster(segment, kernel, asked, target);
  const Timing timing =
      loop && !asked.relaxes_ii ? stretched(segment, kernel, asked, target) : asked;
  const Problem problem = formulate(segment, kernel, timing);
  const Schedule schedule = solve(problem, target);
  if (loop) {
    loop->form = FpgaLoop::Form::pipelined;
    loop->ii = schedule.ii;
    loop->depth = schedule.depth;
    if (schedule.ii > target)
      loop->limit = explain(std::get<Obstacle>(solve_at(problem, schedule.ii - 1)), problem,
                            segment, kernel, timing);
  }
  return {schedule, check_schedule(problem, schedule) + timing.part.register_delay};
}

} // namespace

std::vector<Pipeline> schedule_kernel(Kernel& kernel, const Timing& timing) {
  std::vector<Pipeline> pipelines;
  pipelines.reserve(kernel.segments.size());
  for (Segment& segment : kernel.segments)
    pipelines.push_back(schedule_segment(segment, kernel, timing));
  return pipelines;
}

} // namespace headrace::fpga
