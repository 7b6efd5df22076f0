#include "fpga/units/units.h"

#include "support/error.h"

#include <algorithm>
#include <string>
#include <utility>

namespace headrace::fpga {
namespace {

constexpr std::pair<std::string_view, std::string_view> sources[] = {
#include "unit_files.inc"
};

bool instantiates(std::string_view text, std::string_view file) {
  return text.find("  " + std::string(file.substr(0, file.find('.'))) + " #(") != text.npos;
}

void collect(std::string_view file, std::vector<VerilogFile>& files) {
  if (std::ranges::count(files, file, &VerilogFile::name) != 0)
    return;
  const auto* source =
      std::ranges::find(sources, file, [](const auto& pair) { return pair.first; });
  if (source == std::end(sources))
    throw InternalError("there is no unit " + std::string(file));
  files.push_back({std::string(file), std::string(source->second)});
  for (const auto& [other, text] : sources)
    if (instantiates(source->second, other))
      collect(other, files);
}

} // namespace

std::vector<VerilogFile> unit_files(std::string_view module) {
  std::vector<VerilogFile> files;
  collect(std::string(module) + ".v", files);
  return files;
}

FpgaArea buffer_unit_area(const BufferUnit& unit) {
  FpgaArea area{.luts = 90, .flip_flops = 80};
  const auto add = [&](std::uint64_t luts, std::uint64_t flip_flops) {
    area.luts += luts;
    area.flip_flops += flip_flops;
  };
  if (unit.reads && !unit.writes && unit.lines == 0) {
    add(230 + 10 * unit.bytes, 100 + 16 * unit.bytes);
  } else if (unit.reads) {
    const unsigned lines = std::max(unit.lines, unit.ahead ? 2 * unit.bytes : 2);
    add(850 + 13 * std::max(lines, 32U) + 10 * unit.bytes, 360 + 2 * lines + 16 * unit.bytes);
  }
  if (unit.writes)
    add((unit.reads ? 1120 : 620) + 24 * unit.bytes, 820 + 27 * unit.bytes);
  return area;
}

FpgaArea gather_unit_area(unsigned bytes) {
  return {.luts = 1100 + 16 * bytes, .flip_flops = 1700 + 8 * bytes, .block_rams = 16};
}

FpgaArea memory_port_area(unsigned readers, unsigned writers) {
  return {.luts = (readers > 0 ? 160 : 0) + 30 * readers + (writers > 0 ? 50 : 0) + 250 * writers,
          .flip_flops = (readers > 0 ? 600U : 0U) + (writers > 0 ? 680U : 0U)};
}

FpgaArea control_area(unsigned words) {
  return {.luts = 60 + 16 * words, .flip_flops = 80 + 32 * words};
}

} // namespace headrace::fpga
