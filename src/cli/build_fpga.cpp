#include "cli/build_targets.h"
#include "cli/program.h"
#include "cli/synthesis.h"
#include "report/hardware.h"
#include "runtime/compiler_library.h"
#include "support/error.h"

#include <fmt/format.h>

namespace headrace::cli {

BuildProducts build_for_fpga(const Module& module, const BuildOptions& options,
                             const Settings& settings) {
  BuildProducts products;
  std::vector<FpgaDesign> designs;
  Json kernels = Json::array();
  for (const Signature& kernel : module.kernels) {
    FpgaRequest request = options.hardware;
    request.bitcode = module.bitcode;
    request.kernel = kernel;
    request.dump = settings.dump.inside(kernel.name);
    FpgaResult result = compiler().generate_fpga(request);
    Output::log(result.log);
    if (!result.design)
      fail_build(options.source);

    if (options.synthesises)
      result.design->report.synthesis = synthesise(*result.design);
    const FpgaDesign& design = designs.emplace_back(std::move(*result.design));
    const std::string& own_file = design.files.front().name;
    const bool is_taken = products.files.contains(own_file);
    for (const auto& [name, text] : design.files)
      if (products.files.try_emplace(name, text).first->second != text || is_taken)
        throw InputError(
            fmt::format("kernel '{}' and another both need the file {}", kernel.name, name));
    products.text += report::hardware_text(kernel, design);
    kernels.push_back(report::hardware_json(kernel, design));
    kernels.back()["log"] = result.log;
  }
  products.files["kernel.xml"] = report::kernel_xml(module.kernels, designs);
  products.report = {{"part", options.hardware.part},
                     {"clock_mhz", options.hardware.clock_mhz},
                     {"kernels", kernels}};
  return products;
}

} // namespace headrace::cli
