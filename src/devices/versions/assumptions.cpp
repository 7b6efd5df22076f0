#include "devices/versions/assumptions.h"

#include "runtime/launch_checks.h"

#include <algorithm>
#include <tuple>

namespace headrace {
namespace {

auto merit(const KernelVersion& version) {
  const auto& [distinct_buffers, is_small, values] = version.assumptions;
  return std::tuple(version.tuned, distinct_buffers, is_small, values.size());
}

bool has_small_sizes(const Launch& launch) {
  for (const Argument& argument : launch.arguments)
    if (const auto* buffer = std::get_if<BufferArgument>(&argument))
      if (buffer->size > small_buffer_limit)
        return false;
  return is_small(launch.range);
}

} // namespace

void Observation::observe(const Launch& launch, const Size3& local, const Signature& signature,
                          const std::vector<bool>& writes) {
  distinct_buffers = has_distinct_buffers(launch, writes);
  is_small = has_small_sizes(launch);
  values.resize(parameters + launch.arguments.size());
  std::ranges::copy(local, &values[local_size]);
  std::ranges::copy(launch.range.global, &values[global_size]);
  std::ranges::copy(launch.range.offset, &values[global_offset]);
  for (std::size_t i = 0; i < launch.arguments.size(); ++i)
    if (is_scalar_integer(signature.parameters[i]))
      values[parameters + i] = integer_value(std::get<ValueArgument>(launch.arguments[i]));
}

std::vector<std::size_t> assumable_places(const Signature& signature, bool local_size_matters) {
  std::vector<std::size_t> places;
  const std::size_t first = local_size_matters ? Observation::local_size : Observation::global_size;
  for (std::size_t place = first; place < Observation::parameters; ++place)
    places.push_back(place);
  for (std::size_t i = 0; i < signature.parameters.size(); ++i)
    if (is_scalar_integer(signature.parameters[i]))
      places.push_back(Observation::parameters + i);
  return places;
}

std::uint64_t integer_value(const ValueArgument& argument) {
  std::uint64_t value = 0;
  for (std::size_t i = argument.bytes.size(); i-- > 0;)
    value = value << 8 | std::to_integer<std::uint64_t>(argument.bytes[i]);
  return value;
}

bool is_scalar_integer(const Parameter& parameter) {
  return parameter.kind == ParameterKind::value && parameter.components == 1 &&
         parameter.scalar >= ScalarType::i8 && parameter.scalar <= ScalarType::u64;
}

bool Assumptions::hold_for(const Observation& launch) const {
  return (launch.distinct_buffers || !distinct_buffers) && (launch.is_small || !is_small) &&
         std::ranges::all_of(values, [&](Value v) { return launch.values[v.place] == v.value; });
}

bool Assumptions::include(const Assumptions& other) const {
  return (distinct_buffers || !other.distinct_buffers) && (is_small || !other.is_small) &&
         std::ranges::includes(values, other.values);
}

LaunchFacts Assumptions::as_facts(std::size_t parameters) const {
  LaunchFacts facts{.distinct_buffers = distinct_buffers, .is_small = is_small};
  for (const auto [place, value] : values) {
    if (place >= Observation::parameters) {
      facts.scalars.resize(parameters);
      facts.scalars[place - Observation::parameters] = value;
    } else if (place >= Observation::global_offset) {
      facts.global_offset[place - Observation::global_offset] = value;
    } else if (place >= Observation::global_size) {
      facts.global_size[place - Observation::global_size] = value;
    } else {
      facts.local_size[place] = value;
    }
  }
  return facts;
}

bool KernelVersion::outranks(const KernelVersion& other) const {
  return merit(*this) > merit(other);
}

} // namespace headrace
