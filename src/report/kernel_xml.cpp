#include "report/hardware.h"

#include <fmt/format.h>

#include <algorithm>

namespace headrace::report {
namespace {

using Attributes = std::vector<std::pair<std::string_view, std::string>>;

std::string escaped(std::string_view text) {
  std::string result;
  for (const char each : text) {
    if (std::string_view("&<>\"'").find(each) == std::string_view::npos)
      result += each;
    else
      result += fmt::format("&#{};", static_cast<int>(each));
  }
  return result;
}

std::string element(unsigned depth, std::string_view name, const Attributes& attributes,
                    const std::string& content = "") {
  const std::string indent(2 * depth, ' ');
  std::string text = fmt::format("{}<{}", indent, name);
  for (const auto& [key, value] : attributes)
    text += fmt::format(" {}=\"{}\"", key, escaped(value));
  return text + (content.empty() ? "/>\n" : fmt::format(">\n{}{}</{}>\n", content, indent, name));
}

std::string hex(std::uint64_t value) {
  return fmt::format("0x{:X}", value);
}

std::string ports(const FpgaDesign& design) {
  const auto addressable = [](const char* name, const char* mode, std::uint64_t range,
                              const char* width) {
    return element(3, "port",
                   {{"name", name},
                    {"mode", mode},
                    {"range", hex(range)},
                    {"dataWidth", width},
                    {"portType", "addressable"},
                    {"base", "0x0"}});
  };
  std::string text = addressable("s_axi_control", "slave", 0x10000, "32");
  if (design.has_memory_port)
    text += addressable("m_axi_gmem", "master", UINT64_MAX, "512");
  for (const FpgaPipe& pipe : design.pipes)
    text += element(3, "port",
                    {{"name", pipe.port},
                     {"mode", pipe.is_output ? "write_only" : "read_only"},
                     {"dataWidth", std::to_string(pipe.bits)},
                     {"portType", "stream"}});
  return element(2, "ports", {}, text);
}

std::string arguments(const Signature& kernel, const FpgaDesign& design) {
  std::string text;
  for (std::size_t id = 0; id < kernel.parameters.size(); ++id) {
    const Parameter& parameter = kernel.parameters[id];
    const FpgaRegisters::Argument& place = design.registers.arguments[id];
    const bool is_on_bus = place.size_offset && design.has_memory_port;
    // The vendor numbers values, global, constant and local memory as ParameterKind does.
    text += element(3, "arg",
                    {{"name", parameter.name},
                     {"addressQualifier", std::to_string(static_cast<int>(parameter.kind))},
                     {"id", std::to_string(id)},
                     {"port", is_on_bus ? "m_axi_gmem" : "s_axi_control"},
                     {"size", hex(place.bytes)},
                     {"offset", hex(place.offset)},
                     {"hostOffset", "0x0"},
                     {"hostSize", hex(place.bytes)},
                     {"type", parameter.type_name}});
  }
  return element(2, "args", {}, text);
}

} // namespace

std::string kernel_xml(std::span<const Signature> kernels, std::span<const FpgaDesign> designs) {
  std::string text;
  for (std::size_t index = 0; index < kernels.size(); ++index) {
    const Signature& kernel = kernels[index];
    const FpgaDesign& design = designs[index];
    text += element(1, "kernel",
                    {{"name", kernel.name},
                     {"language", "ip_c"},
                     {"vlnv", fmt::format("headrace:kernel:{}:1.0", design.top)},
                     {"attributes", kernel.attributes},
                     {"preferredWorkGroupSizeMultiple", "0"},
                     {"workGroupSize", std::to_string(design.max_group_size)},
                     {"interrupt", "true"},
                     {"hwControlProtocol", "ap_ctrl_hs"}},
                    ports(design) + arguments(kernel, design));
  }
  return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n" +
         element(0, "root", {{"versionMajor", "1"}, {"versionMinor", "6"}}, text);
}

} // namespace headrace::report
