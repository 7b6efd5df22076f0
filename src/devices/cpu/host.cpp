#include "devices/cpu/host.h"

#include "devices/dialect.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <map>
#include <unistd.h>

namespace headrace::cpu_device {
namespace {

/// What Linux says of the first core.
std::map<std::string, std::string> read_cpuinfo() {
  std::map<std::string, std::string> fields;
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line) && !line.empty();) {
    const std::size_t value = std::min(line.find(": "), line.size() - 1);
    fields[line.substr(0, line.find_first_of("\t:"))] = line.substr(value + 1).erase(0, 1);
  }
  return fields;
}

std::uint64_t system_value(int name) {
  return std::max(sysconf(name), 0L);
}

} // namespace

DeviceInfo describe_host(unsigned threads) {
  std::map<std::string, std::string> cpuinfo = read_cpuinfo();
  const std::string& model = cpuinfo["model name"];
  DeviceInfo info{
      .id = "cpu",
      .name = model.empty() ? "Headrace CPU" : "Headrace CPU (" + model + ")",
      .type = DeviceType::cpu,
      .dialect = full_dialect(),
      .compute_units = threads,
      .clock_mhz = static_cast<unsigned>(std::strtoul(cpuinfo["cpu MHz"].c_str(), nullptr, 10)),
      .cache_bytes =
          std::max(system_value(_SC_LEVEL2_CACHE_SIZE), system_value(_SC_LEVEL3_CACHE_SIZE)),
      .global_bytes = system_value(_SC_PHYS_PAGES) * system_value(_SC_PAGESIZE),
      // Local memory is ordinary memory. Programs size their tiles by this, so it fits a cache.
      .local_bytes = std::uint64_t{512} << 10,
      .max_group_size = max_group_size,
      .max_group_shape = {max_group_size, max_group_size, max_group_size},
      .has_fma = true,
  };
#ifdef __x86_64__
  info.has_fma = __builtin_cpu_supports("fma");
  if (__builtin_cpu_supports("avx2"))
    info.vector_bytes = __builtin_cpu_supports("avx512f") ? 64 : 32;
#endif
  return info;
}

std::string host_identity() {
  std::map<std::string, std::string> cpuinfo = read_cpuinfo();
  std::string identity;
  for (const char* field : {"vendor_id", "cpu family", "model", "flags", // x86-64
                            "CPU implementer", "CPU part", "Features"})  // AArch64
    identity += cpuinfo[field] + ";";
  return identity;
}

} // namespace headrace::cpu_device
