#include "devices/cpu/code_format.h"

#include <nlohmann/json.hpp>

#include <tuple>

namespace headrace {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CodeImage::Fixup, offset, symbol)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CodeImage, bytes, fixups, entry)

namespace cpu_device {
namespace {

using nlohmann::json;

constexpr std::string_view header = "HEADRACE-CPU-CODE 1\n";

/// The binding stops compiling when CpuCode gains a field, so the cache cannot silently lose one.
auto fields(auto& code) {
  auto& [image, argument_offsets, argument_bytes, writes, sees_groups, prints, local_bytes, tile,
         needs_whole_tiles, frame_bytes, frame_per_tile, stack_bytes, spills] = code;
  return std::tie(image, argument_offsets, argument_bytes, writes, sees_groups, prints, local_bytes,
                  tile, needs_whole_tiles, frame_bytes, frame_per_tile, stack_bytes, spills);
}

json list(const auto& facts) {
  json values = json::array();
  for (const LaunchFacts::Known& known : facts)
    values.push_back(known ? json(*known) : json());
  return values;
}

std::string to_cbor(const json& value) {
  std::string bytes(header);
  json::to_cbor(value, bytes);
  return bytes;
}

} // namespace

std::string describe_request(const CpuRequest& request) {
  const auto& [distinct, small, local, global, offset, scalars] = request.facts;
  return to_cbor({request.kernel, request.tuned, request.cpu, request.simd_width,
                  request.spill_threshold, distinct, small, list(local), list(global), list(offset),
                  list(scalars)});
}

std::string write_code(const CpuResult& result) {
  return to_cbor({{"log", result.log}, {"code", fields(*result.code)}});
}

std::optional<CpuResult> read_code(std::string_view bytes) try {
  if (!bytes.starts_with(header))
    return std::nullopt;
  const json stored = json::from_cbor(bytes.substr(header.size()));
  CpuResult result{.code = CpuCode{}, .log = stored.at("log")};
  std::size_t index = 0;
  std::apply([&](auto&... field) { (stored.at("code").at(index++).get_to(field), ...); },
             fields(*result.code));
  return result;
} catch (const json::exception&) {
  return std::nullopt;
}

} // namespace cpu_device
} // namespace headrace
