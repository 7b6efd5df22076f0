#include "devices/versions/specialiser.h"

#include <utility>

namespace headrace {
namespace {

/// A value that has ever changed must last this many launches to be trusted. Otherwise a step
/// counter would look constant whenever one launch fills a period.
constexpr std::uint64_t launches_to_settle = 4;

} // namespace

Specialiser::Specialiser(const std::vector<std::size_t>& places) {
  for (const std::size_t place : places)
    histories_.push_back({.place = place});
}

void Specialiser::record(const Observation& launch, bool is_new, const KernelVersion& version,
                         std::chrono::nanoseconds time) {
  if (is_new)
    ++launches_;
  for (History& history : histories_) {
    const std::uint64_t value = launch.values[history.place];
    if (std::exchange(history.value, value) != value)
      history.since = launches_;
  }
  if (period_.first_launch == 0)
    period_.first_launch = launches_;
  period_.time += time;
  period_.distinct_buffers &= launch.distinct_buffers;
  period_.is_small &= launch.is_small;
  if (!version.tuned)
    period_.untuned_time += time;
  period_.last_version = &version;
}

std::optional<Assumptions> Specialiser::end_period() {
  if (versions_ == most_versions || period_.time < first_period * (1 << versions_))
    return std::nullopt;
  const Period period = std::exchange(period_, {});

  Assumptions steady{period.distinct_buffers, period.is_small, {}};
  // The last version assumes no values, so that whatever comes later still runs tuned code.
  const bool is_last = versions_ + 1 == most_versions;
  for (const auto& [place, value, since] : histories_) {
    const bool is_settled = since == 1 || launches_ - since + 1 >= launches_to_settle;
    if (!is_last && since <= period.first_launch && is_settled)
      steady.values.push_back({place, value});
  }
  // A little untuned time is the end of a run that began before the last version arrived.
  const bool is_served =
      period.untuned_time < period.time / 8 && period.last_version->assumptions.include(steady);
  if (is_served)
    return std::nullopt;
  ++versions_;
  return steady;
}

} // namespace headrace
